; Expects that both loads are ld.global.nc. Legal because the metadata separates
; every store from the loads, and the kernel has no barrier, fence or atomic, so
; a write by another thread would be a data race.

; RUN: %ptx %s && %accesses --count | %lines %s
; CHECK: ra_scoped_metadata: ld.global.nc.32*2 st.global.32*2

; RUN: %compare %s
; LAUNCH: grid: 1
; LAUNCH: block: 64
; LAUNCH: buffers:
; LAUNCH:   out: {type: float32, shape: 2048, random: [-1, 1]}
; LAUNCH:   in: {type: float32, shape: 2048, random: [-1, 1]}
; LAUNCH: args: [out, in]

target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @ra_scoped_metadata(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i0 = getelementptr inbounds float, ptr addrspace(1) %in, i32 %t
  %o0 = getelementptr inbounds float, ptr addrspace(1) %out, i32 %t
  %i1 = getelementptr inbounds float, ptr addrspace(1) %i0, i64 1024
  %o1 = getelementptr inbounds float, ptr addrspace(1) %o0, i64 1024
  %a = load float, ptr addrspace(1) %i0, align 4, !alias.scope !2
  store float %a, ptr addrspace(1) %o0, align 4, !noalias !2
  %b = load float, ptr addrspace(1) %i1, align 4, !alias.scope !2
  store float %b, ptr addrspace(1) %o1, align 4, !noalias !2
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
