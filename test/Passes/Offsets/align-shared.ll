; RUN: %opt -passes=cudaclang-align-shared -S %s | FileCheck %s

; CHECK: @roomy = {{.*}} align 16
; CHECK: @scalar = {{.*}} align 4
@roomy = internal addrspace(3) global [33 x float] undef, align 4
@scalar = internal addrspace(3) global float undef, align 4

; Together these are exactly the 48 KiB that a kernel may have.
; CHECK: @odd = {{.*}} align 4
; CHECK: @rest = {{.*}} align 4
@odd = internal addrspace(3) global [5 x float] undef, align 4
@rest = internal addrspace(3) global [12283 x float] undef, align 4

define ptx_kernel void @small() {
  store float 0.0, ptr addrspace(3) @roomy
  store float 0.0, ptr addrspace(3) @scalar
  ret void
}

define ptx_kernel void @full() {
  store float 0.0, ptr addrspace(3) @odd
  store float 0.0, ptr addrspace(3) @rest
  ret void
}
