; Expects that ptxas accepts the PTX; no initialiser names a .shared symbol.
; Legal because the input is valid IR; PTX only allows .global and .const
; symbols in initialisers.

; RUN: %ptx %s && %accesses --count | %lines %s
; CHECK: as_stage_switch: ld.global.32*1 ld.shared.32*1 st.global.32*1 st.shared.32*1

; RUN: %vary %s
; LAUNCH: grid: 1
; LAUNCH: block: 64
; LAUNCH: buffers:
; LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
; LAUNCH: args: [out, 6]

target triple = "nvptx64-nvidia-cuda"
@s0 = internal addrspace(3) global [64 x float] undef, align 4
@s1 = internal addrspace(3) global [64 x float] undef, align 4
@s2 = internal addrspace(3) global [64 x float] undef, align 4
@s3 = internal addrspace(3) global [64 x float] undef, align 4
define ptx_kernel void @as_stage_switch(ptr %io, i32 %step) #0 {
entry:
  %stage = and i32 %step, 3
  switch i32 %stage, label %d [ i32 0, label %a  i32 1, label %b  i32 2, label %c ]
a:
  br label %use
b:
  br label %use
c:
  br label %use
d:
  br label %use
use:
  %buf = phi ptr addrspace(3) [ @s0, %a ], [ @s1, %b ], [ @s2, %c ], [ @s3, %d ]
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %g = getelementptr inbounds float, ptr %io, i32 %t
  %v = load float, ptr %g, align 4
  %mine = getelementptr inbounds float, ptr addrspace(3) %buf, i32 %t
  store float %v, ptr addrspace(3) %mine, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %w = load float, ptr addrspace(3) %buf, align 4
  store float %w, ptr %g, align 4
  ret void
}
attributes #0 = { "target-cpu"="sm_90" }
