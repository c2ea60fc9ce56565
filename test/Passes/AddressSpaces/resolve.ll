; RUN: %opt -passes=cudaclang-address-spaces -S %s | FileCheck %s
; RUN: %opt -passes=cudaclang-address-spaces -disable-output --explain %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=EXPLAIN
; RUN: %ptx %s -rdc=true && cudaclang -arch=sm_90 -rdc=true -cubin %t.ptx -o %t.cubin

@tile = internal addrspace(3) global [64 x float] undef, align 4
@dynamic = external addrspace(3) global [0 x i8], align 8
@dynamic_too = external addrspace(3) global [0 x i8], align 8
@weights = addrspace(4) externally_initialized global [8 x float] zeroinitializer

declare void @elsewhere(ptr)

; CHECK-LABEL: @variables(
; CHECK: [[W:%.*]] = getelementptr inbounds float, ptr addrspace(4) @weights, i32 %i
; CHECK: %v = load float, ptr addrspace(4) [[W]], align 4
; CHECK: store float %v, ptr addrspace(3) getelementptr inbounds (float, ptr addrspace(3) @tile, i32 3), align 4
; CHECK: atomicrmw add ptr addrspace(3) @dynamic, i32 1
; CHECK: call void @llvm.memcpy.p1.p3.i32(ptr addrspace(1) %out.global, ptr addrspace(3) @tile, i32 %i, i1 false)
; EXPLAIN-LABEL: variables
; EXPLAIN: 3 accesses use the shared space
define ptx_kernel void @variables(ptr %out, i32 %i) {
  %w = getelementptr inbounds float, ptr addrspacecast (ptr addrspace(4) @weights to ptr), i32 %i
  %v = load float, ptr %w, align 4
  store float %v, ptr getelementptr inbounds (float, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 3), align 4
  atomicrmw add ptr addrspacecast (ptr addrspace(3) @dynamic to ptr), i32 1 monotonic
  call void @llvm.memcpy.p0.p0.i32(ptr %out, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i, i1 false)
  ret void
}

; The loop steps one pointer, not a generic one as well.
; CHECK-LABEL: @loop(
; CHECK-NOT: phi ptr [
; CHECK: phi ptr addrspace(3)
; CHECK-NOT: phi
; CHECK: icmp eq ptr addrspace(3)
define ptx_kernel void @loop(i32 %n) {
entry:
  %first = addrspacecast ptr addrspace(3) @tile to ptr
  %end = getelementptr float, ptr %first, i32 %n
  br label %body
body:
  %p = phi ptr [ %first, %entry ], [ %next, %body ]
  store float 0.0, ptr %p
  %next = getelementptr float, ptr %p, i32 1
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %body
exit:
  ret void
}

; CHECK-LABEL: @null_is_compared_as_generic(
; CHECK: icmp eq ptr %p, null
; CHECK: store float 0.000000e+00, ptr addrspace(3)
define ptx_kernel void @null_is_compared_as_generic(i1 %c) {
  %p = select i1 %c, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr null
  %none = icmp eq ptr %p, null
  br i1 %none, label %exit, label %use
use:
  store float 0.0, ptr %p
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @fields(
; CHECK: %v = load float, ptr addrspace(3)
; CHECK: store float %v, ptr addrspace(1)
define ptx_kernel void @fields(ptr %out) {
  %a = alloca { ptr, ptr }
  %b = alloca { ptr, ptr }
  %half = insertvalue { ptr, ptr } poison, ptr addrspacecast (ptr addrspace(3) @tile to ptr), 0
  %both = insertvalue { ptr, ptr } %half, ptr %out, 1
  store { ptr, ptr } %both, ptr %a
  call void @llvm.memcpy.p0.p0.i32(ptr %b, ptr %a, i32 16, i1 false)
  %second = getelementptr inbounds i8, ptr %b, i32 8
  %from = load ptr, ptr %b
  %to = load ptr, ptr %second
  %v = load float, ptr %from
  store float %v, ptr %to
  ret void
}

; CHECK-LABEL: @integers(
; CHECK: [[P:%.*]] = getelementptr i8, ptr addrspace(3) @tile, i64 %offset
; CHECK: [[Q:%.*]] = call ptr addrspace(3) @llvm.ptrmask.p3.i32(ptr addrspace(3) [[P]], i32 -16)
; CHECK: store float 0.000000e+00, ptr addrspace(3) [[Q]]
define ptx_kernel void @integers(i64 %offset) {
  %sum = add i64 %offset, ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64)
  %rounded = and i64 %sum, -16
  %p = inttoptr i64 %rounded to ptr
  store float 0.0, ptr %p
  ret void
}

; A shared pointer lends its low bits or a distance; the address is the integer.
; CHECK-LABEL: @integer_only_influenced(
; CHECK: store float 0.000000e+00, ptr addrspace(1)
; CHECK: store float 1.000000e+00, ptr %q
define ptx_kernel void @integer_only_influenced(i64 %address, i32 %i) {
  %element = getelementptr float, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i
  %bits = ptrtoint ptr %element to i64
  %low = and i64 %bits, 15
  %a = add i64 %address, %low
  %p = inttoptr i64 %a to ptr
  store float 0.0, ptr %p
  %distance = sub i64 %bits, ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64)
  %b = add i64 %address, %distance
  %q = inttoptr i64 %b to ptr
  store float 1.0, ptr %q
  ret void
}

; CHECK-LABEL: @mixed(
; CHECK: br i1 %c, label %[[SHARED:.*]], label %[[GLOBAL:.*]]
; CHECK: [[GLOBAL]]:
; CHECK-NEXT: load float, ptr addrspace(1)
; CHECK: [[SHARED]]:
; CHECK-NEXT: load float, ptr addrspace(3)
; CHECK: phi float
define ptx_kernel void @mixed(ptr %out, i1 %c) {
  %p = select i1 %c, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %out
  %v = load float, ptr %p
  store float %v, ptr %out
  ret void
}

; CHECK-LABEL: @mixed_loop(
; CHECK: [[C:%.*]] = freeze i1 %c
; CHECK: br i1 [[C]], label %body, label %body.else
; CHECK: body:
; CHECK-NOT: br
; CHECK: store i32 %i, ptr addrspace(3)
; CHECK: body.else:
; CHECK-NOT: br
; CHECK: store i32 %i.else, ptr addrspace(1)
define ptx_kernel void @mixed_loop(ptr %out, i1 %c, i32 %n) {
entry:
  %p = select i1 %c, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %out
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %q = getelementptr i32, ptr %p, i32 %i
  store i32 %i, ptr %q
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %body
exit:
  ret void
}

; CHECK-LABEL: @assumed(
; CHECK: %before = load float, ptr %p
; CHECK: %after = load float, ptr addrspace(3)
define float @assumed(ptr %p, i1 %c) {
  %before = load float, ptr %p
  br i1 %c, label %sure, label %exit
sure:
  %shared = call i1 @llvm.nvvm.isspacep.shared(ptr %p)
  call void @llvm.assume(i1 %shared)
  %after = load float, ptr %p
  ret float %after
exit:
  ret float %before
}

define ptx_kernel void @keeps_constant_address(ptr %table) {
  store ptr addrspacecast (ptr addrspace(4) @weights to ptr), ptr %table
  ret void
}

; The load may be from constant memory on the path without the store.
; CHECK-LABEL: @stored_through_sometimes(
; CHECK: %v = load float, ptr %p
; CHECK: store float %v, ptr addrspace(1)
; CHECK: %w = load float, ptr addrspace(1)
define ptx_kernel void @stored_through_sometimes(ptr %table, i1 %c) {
  %p = load ptr, ptr %table
  %v = load float, ptr %p
  br i1 %c, label %write, label %exit
write:
  store float %v, ptr %p
  %w = load float, ptr %p
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @slot_escapes(
; CHECK: store float 0.000000e+00, ptr %p
define ptx_kernel void @slot_escapes() {
  %slot = alloca ptr
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %slot
  call void @elsewhere(ptr %slot)
  %p = load ptr, ptr %slot
  store float 0.0, ptr %p
  ret void
}

; All dynamic shared arrays are one.
; CHECK-LABEL: @dynamic_arrays_alias(
; CHECK: store float 0.000000e+00, ptr %p
define ptx_kernel void @dynamic_arrays_alias(ptr %out) {
  store ptr %out, ptr addrspace(3) @dynamic
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspace(3) @dynamic_too
  %p = load ptr, ptr addrspace(3) @dynamic
  store float 0.0, ptr %p
  ret void
}

; CHECK-LABEL: define internal void @address_taken(
; CHECK: store float 0.000000e+00, ptr %p
; CHECK-LABEL: @calls(
; CHECK: call void @address_taken.shared(
; CHECK-LABEL: define internal void @address_taken.shared(
; CHECK: store float 0.000000e+00, ptr addrspace(3)
define internal void @address_taken(ptr %p) {
  store float 0.0, ptr %p
  ret void
}
define ptx_kernel void @calls() {
  call void @address_taken(ptr addrspacecast (ptr addrspace(3) @tile to ptr))
  call void @elsewhere(ptr @address_taken)
  ret void
}
