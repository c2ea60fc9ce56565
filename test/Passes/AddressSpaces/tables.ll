; RUN: split-file %s %t
; RUN: %opt -passes=cudaclang-address-spaces -S %t/good.ll | FileCheck %s
; RUN: %opt -passes='cudaclang<O0>' -emit-ptx %t/good.ll -o %t.ptx && %accesses
; RUN: not %opt -disable-output %t/bad.ll 2>&1 | FileCheck %s --check-prefix=BAD

; CHECK-NOT: @stages
; CHECK-LABEL: @shared_table(
; CHECK-NOT: alloca
; CHECK: select i1 {{.*}}, ptr addrspace(3) @b, ptr addrspace(3) @a
; CHECK: store i32 {{.*}}, ptr addrspace(3)

; CHECK-LABEL: @aggregate_parameter(
; CHECK-NOT: alloca
; CHECK-COUNT-7: select

; CHECK-LABEL: @too_long(
; CHECK: alloca [8 x float]

; BAD: error: the initialiser of 'current' holds the address of a shared variable

;--- good.ll
@a = internal addrspace(3) global [64 x i32] undef
@b = internal addrspace(3) global [64 x i32] undef
@stages = internal constant [2 x { i32, ptr }] [
  { i32, ptr } { i32 7, ptr addrspacecast (ptr addrspace(3) @a to ptr) },
  { i32, ptr } { i32 9, ptr addrspacecast (ptr addrspace(3) @b to ptr) }]

define ptx_kernel void @shared_table(i32 %i) {
  %entry = getelementptr inbounds { i32, ptr }, ptr @stages, i32 %i
  %field = getelementptr inbounds i8, ptr %entry, i32 8
  %v = load i32, ptr %entry
  %p = load ptr, ptr %field
  store i32 %v, ptr %p
  ret void
}

define ptx_kernel void @aggregate_parameter(ptr %out, [8 x float] %w, i32 %i) {
  %copy = alloca [8 x float]
  store [8 x float] %w, ptr %copy
  %p = getelementptr inbounds float, ptr %copy, i32 %i
  %v = load float, ptr %p
  store float %v, ptr %out
  ret void
}

define ptx_kernel void @too_long(ptr %out, i32 %i) {
  %sums = alloca [8 x float]
  %p = getelementptr inbounds float, ptr %sums, i32 %i
  store float 1.0, ptr %p
  %v = load float, ptr %sums
  store float %v, ptr %out
  ret void
}

;--- bad.ll
@a = internal addrspace(3) global [64 x i32] undef
@current = addrspace(1) global ptr addrspacecast (ptr addrspace(3) @a to ptr)
