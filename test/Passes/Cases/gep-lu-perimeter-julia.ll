; Expects no generic ld/st; one ld.shared base register (code shape only, no
; division).

; RUN: %ptx %s && %accesses --count --bases=ld.shared | %lines %s
; CHECK: gep_lu_perimeter_julia: ld.global.32*1 ld.shared.32*9 ld.shared.v2.32*12 ld.shared.v4.32*30 st.global.32*1 st.shared.32*5 st.shared.v2.32*2 st.shared.v4.32*2 bases=1

target triple = "nvptx64-nvidia-cuda"
@dia = internal addrspace(3) global [256 x float] undef, align 4
@peri_col = internal addrspace(3) global [256 x float] undef, align 4
define internal ptr @at(ptr %a, i64 %r, i64 %c) alwaysinline { ; column-major, 1-based
  %c0 = sub i64 %c, 1
  %off = mul i64 %c0, 16
  %lin = add i64 %off, %r
  %lin0 = sub i64 %lin, 1
  %p = getelementptr inbounds float, ptr %a, i64 %lin0
  ret ptr %p
}
define ptx_kernel void @gep_lu_perimeter_julia(ptr %m) {
top:
  %d = addrspacecast ptr addrspace(3) @dia to ptr  %c = addrspacecast ptr addrspace(3) @peri_col to ptr
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()  %t1 = add i32 %t, 1  %idx = sext i32 %t1 to i64
  %g = call ptr @at(ptr %m, i64 %idx, i64 1)  %v = load float, ptr %g
  %d0 = call ptr @at(ptr %d, i64 %idx, i64 1)  store float %v, ptr %d0
  %c0 = call ptr @at(ptr %c, i64 %idx, i64 1)  store float %v, ptr %c0
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %outer
outer:
  %i = phi i64 [ 2, %top ], [ %i1, %next ]
  %pi = call ptr @at(ptr %c, i64 %i, i64 %idx)
  br label %inner
inner:
  %j = phi i64 [ 1, %outer ], [ %j1, %inner ]
  %pj = call ptr @at(ptr %c, i64 %j, i64 %idx)  %pd = call ptr @at(ptr %d, i64 %i, i64 %j)
  %x = load float, ptr %pi  %y = load float, ptr %pj  %z = load float, ptr %pd
  %yz = fmul float %y, %z  %r = fsub float %x, %yz  store float %r, ptr %pi
  %j1 = add i64 %j, 1  %more = icmp slt i64 %j1, %i
  br i1 %more, label %inner, label %next, !llvm.loop !0
next:
  %i1 = add i64 %i, 1  %go = icmp sle i64 %i1, 16
  br i1 %go, label %outer, label %done, !llvm.loop !1
done:
  %last = load float, ptr %pi  store float %last, ptr %g
  ret void
}
!0 = distinct !{!0, !2}  !1 = distinct !{!1, !2}  !2 = !{!"llvm.loop.unroll.full"}
