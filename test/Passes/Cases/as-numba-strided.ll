; Expects no generic ld/st; one ld and one st each in .shared and .global. Legal
; because each inttoptr is based on exactly one pointer (a kernel parameter or
; @tile).

; RUN: %ptx %s && %accesses --count | %lines %s
; CHECK: as_numba_strided: ld.global.32*1 ld.shared.32*1 st.global.32*1 st.shared.32*1

; RUN: %vary %s
; LAUNCH: grid: 1
; LAUNCH: block: 64
; LAUNCH: buffers:
; LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
; LAUNCH: args: [out, 12]

target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [1024 x float] undef, align 4
define internal ptr @elem(ptr %data, i64 %i, i64 %stride) alwaysinline { ; byte-strided element address
  %base = ptrtoint ptr %data to i64
  %off = mul i64 %i, %stride
  %sum = add i64 %base, %off
  %p = inttoptr i64 %sum to ptr
  ret ptr %p
}
define ptx_kernel void @as_numba_strided(ptr %data, i64 %stride) {
  %t32 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %t = sext i32 %t32 to i64
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %g = call ptr @elem(ptr %data, i64 %t, i64 %stride)
  %mine = call ptr @elem(ptr %shared, i64 %t, i64 4)
  %v = load float, ptr %g, align 4
  store float %v, ptr %mine, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %u = xor i64 %t, 1
  %other = call ptr @elem(ptr %shared, i64 %u, i64 4)
  %w = load float, ptr %other, align 4
  store float %w, ptr %g, align 4
  ret void
}
