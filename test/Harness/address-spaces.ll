; Shared and constant pointers are offsets, so a wrong cast is caught. IR is its
; own signature.
;
; RUN: not %run %s --passes=no-op-module 2>&1 | FileCheck %s
; RUN: llvm-as %s -o %t.bc
; RUN: %run %t.bc --kernel right --grid 1 --block 4 --compare \
; RUN:   --arg '[4294967295, {type: int32, shape: 4}]' | FileCheck %s --check-prefix=BITCODE

; BITCODE: PASS right on the CPU

; LAUNCH: grid: 1
; LAUNCH: block: 4
; LAUNCH: buffers: {a: {type: int32, shape: 4}}
; LAUNCH: args: [a]
; LAUNCH: launches:

target datalayout = "e-p3:32:32-p4:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [4 x i32] undef, align 4
@table = addrspace(4) externally_initialized global i32 30

; LAUNCH: - {kernel: right, args: [[-3, a]], expect: {a: {fill: 27}}}
; CHECK: PASS right {{.*}} as expected
define ptx_kernel void @right(ptr byval({ i32, ptr }) %s) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %bias = load i32, ptr %s
  %field = getelementptr i8, ptr %s, i64 8
  %out = load ptr, ptr %field
  ; An offset may wrap on its way.
  %before = getelementptr i8, ptr addrspace(3) @tile, i32 -100000
  %row = getelementptr i32, ptr addrspace(3) %before, i32 %tid
  %slot = getelementptr i8, ptr addrspace(3) %row, i32 100000
  %generic = addrspacecast ptr addrspace(3) %slot to ptr
  store i32 %bias, ptr %generic
  %is.shared = call i1 @llvm.nvvm.isspacep.shared(ptr %generic)
  call void @llvm.assume(i1 %is.shared)
  %back = load i32, ptr addrspace(3) %slot
  %constant = load i32, ptr addrspace(4) @table
  %sum = add i32 %back, %constant
  %to = getelementptr i32, ptr %out, i32 %tid
  store i32 %sum, ptr %to
  ret void
}

; Such pointers take four bytes in memory.
; LAUNCH: - {kernel: narrow, expect: {a: {values: [0, 7, 7, 0]}}}
; CHECK: PASS narrow {{.*}} as expected
define ptx_kernel void @narrow(ptr %out) {
  %second = getelementptr i32, ptr %out, i64 1
  store <2 x i32> splat (i32 7), ptr %second, align 4
  store ptr addrspace(3) null, ptr %out
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %odd = trunc i32 %tid to i1
  %maybe = select i1 %odd, ptr addrspace(3) @tile, ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))
  %is.set = icmp eq ptr addrspace(3) %maybe, @tile
  %same = icmp eq i1 %is.set, %odd
  call void @llvm.assume(i1 %same)
  ret void
}

; LAUNCH: - {kernel: global_as_shared}
; CHECK: wrong address space: shared write of 4 bytes at byte offset 8 of argument 0 (out), which is in global memory
define ptx_kernel void @global_as_shared(ptr %out) {
  %third = getelementptr i32, ptr %out, i64 2
  %cast = addrspacecast ptr %third to ptr addrspace(3)
  store i32 1, ptr addrspace(3) %cast
  ret void
}

; LAUNCH: - {kernel: shared_as_global}
; CHECK: wrong address space: global read of 4 bytes at byte offset 0 of shared variable 'tile', which is in shared memory
define ptx_kernel void @shared_as_global(ptr %out) {
  %generic = addrspacecast ptr addrspace(3) @tile to ptr
  %cast = addrspacecast ptr %generic to ptr addrspace(1)
  %value = load i32, ptr addrspace(1) %cast
  store i32 %value, ptr %out
  ret void
}

; LAUNCH: - {kernel: write_constant}
; CHECK: write of 4 bytes at byte offset 0 of constant variable 'table', which is in constant memory
define ptx_kernel void @write_constant(ptr %out) {
  store volatile ptr addrspacecast (ptr addrspace(4) @table to ptr), ptr %out
  %hidden = load volatile ptr, ptr %out
  store i32 1, ptr %hidden
  ret void
}

; LAUNCH: - {kernel: assume_aligned, args: [a+1]}
; CHECK: what the code assumes here is false
define ptx_kernel void @assume_aligned(ptr %out) {
  call void @llvm.assume(i1 true) [ "align"(ptr %out, i64 16) ]
  ret void
}
