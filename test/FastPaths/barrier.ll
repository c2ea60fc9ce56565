; The pass alone, on another front end's IR. Accesses get scopes and barriers
; none; with a barrier in the kernel, nothing is called read-only.
; RUN: cudaclang-opt -mcpu=sm_90 -passes=cudaclang-fast-paths,verify %s -S | FileCheck %s --implicit-check-not=invariant.load
target triple = "nvptx64-nvidia-cuda"

; CHECK:     define ptx_kernel void @exchange(ptr addrspace(1) %box, ptr addrspace(1) %in, i32 %n)
; CHECK:     br i1 %{{.*}}, label %fast, label %original{{.*}} !cudaclang.guard
; CHECK:     {{^}}fast:
; CHECK:     load i32, {{.*}} !alias.scope
; CHECK:     store i32 {{.*}} !alias.scope
; CHECK:     call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0){{$}}
; CHECK:     br i1
define ptx_kernel void @exchange(ptr addrspace(1) %box, ptr addrspace(1) %in, i32 %n) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %mine = getelementptr inbounds i32, ptr addrspace(1) %box, i32 %t
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %k
  %term = load i32, ptr addrspace(1) %from
  %old = load i32, ptr addrspace(1) %mine
  %sum = add i32 %old, %term
  store i32 %sum, ptr addrspace(1) %mine
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add nsw i32 %k, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
