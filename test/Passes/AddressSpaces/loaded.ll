; No kernel starts with a live shared or local address in memory, and this module
; keeps no constant one.

; RUN: %opt -passes=cudaclang-address-spaces -S %s | FileCheck %s

@weights = addrspace(4) externally_initialized global [8 x float] zeroinitializer
@tile = internal addrspace(3) global [64 x float] undef

; CHECK-LABEL: @only_read(
; CHECK: %v = load float, ptr addrspace(1)
define ptx_kernel void @only_read(ptr %table, ptr %out) {
  %p = load ptr, ptr %table
  %v = load float, ptr %p
  %w = load float, ptr addrspace(4) @weights
  %sum = fadd float %v, %w
  store float %sum, ptr %out
  ret void
}

; The address escapes in a callee, as an integer, and in halves.
; CHECK-LABEL: @published_here(
; CHECK: store float 0.000000e+00, ptr %p
define internal void @publish(ptr %table) {
  %bits = ptrtoint ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64
  %low = trunc i64 %bits to i32
  %shifted = lshr i64 %bits, 32
  %high = trunc i64 %shifted to i32
  %second = getelementptr i8, ptr %table, i32 4
  store i32 %low, ptr %table
  store i32 %high, ptr %second
  ret void
}
define ptx_kernel void @published_here(ptr %table, ptr %same) {
  call void @publish(ptr %table)
  %p = load ptr, ptr %same
  store float 0.0, ptr %p
  ret void
}
