; Expects that all 4 ld.shared share one base register. Legal because the k = 0
; load always runs and is inside @tile, so j is in 1..32 and j + 3 cannot wrap.

; RUN: %ptx %s && %accesses --count --bases=ld.shared | %lines %s
; CHECK: gep_julia_int32_2d: ld.global.32*1 ld.shared.32*4 st.global.32*1 st.shared.32*1 bases=1

; RUN: %vary %s
; LAUNCH: grid: 1
; LAUNCH: block: 1024
; LAUNCH: buffers:
; LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
; LAUNCH: args: [out, 7]

target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [1024 x float] undef, align 4
; @inbounds tile[i, j + k] on a 32x32 column-major array; 1-based, Int32 addition wraps
define internal float @get(i32 %i, i32 %j, i32 %k) alwaysinline {
  %jk = add i32 %j, %k
  %row = sext i32 %i to i64
  %col = sext i32 %jk to i64
  %col0 = add i64 %col, -1
  %skip = mul i64 %col0, 32
  %lin = add i64 %skip, %row
  %lin0 = add i64 %lin, -1
  %p = getelementptr inbounds float, ptr addrspace(3) @tile, i64 %lin0
  %v = load float, ptr addrspace(3) %p, align 4
  ret float %v
}
define ptx_kernel void @gep_julia_int32_2d(ptr addrspace(1) %io, i32 %j) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %g = getelementptr inbounds float, ptr addrspace(1) %io, i32 %t
  %s = getelementptr inbounds float, ptr addrspace(3) @tile, i32 %t
  %in = load float, ptr addrspace(1) %g, align 4
  store float %in, ptr addrspace(3) %s, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %lane = and i32 %t, 31
  %i = add i32 %lane, 1
  %a = call float @get(i32 %i, i32 %j, i32 0)
  %b = call float @get(i32 %i, i32 %j, i32 1)
  %c = call float @get(i32 %i, i32 %j, i32 2)
  %d = call float @get(i32 %i, i32 %j, i32 3)
  %ab = fadd float %a, %b
  %abc = fadd float %ab, %c
  %sum = fadd float %abc, %d
  store float %sum, ptr addrspace(1) %g, align 4
  ret void
}
