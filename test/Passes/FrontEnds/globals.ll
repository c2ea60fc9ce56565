; Variables that a front end left in address space 0.

; RUN: %opt -passes='cudaclang-address-spaces<shared=by_option>' -S %s | FileCheck %s
; RUN: %opt -passes='cudaclang<O3;shared=by_option>' -emit-ptx %s -o %t.ptx
; RUN: %accesses | %lines %s --check-prefix=PTX

; CHECK: @by_section = internal addrspace(3) global [8 x [8 x float]] undef, align 32{{$}}
; CHECK: @dynamic = external addrspace(3) global [0 x float], align 4{{$}}
; CHECK: @by_annotation = addrspace(4) externally_initialized global [4 x float] zeroinitializer
; CHECK: @by_option = internal addrspace(3) global [4 x float] undef
; CHECK: @never_written = internal addrspace(4) constant [2 x float]
; CHECK: @written = internal addrspace(1) global float
; CHECK: @address_kept = internal addrspace(1) constant float
; CHECK: @holder = addrspace(1) global ptr addrspacecast (ptr addrspace(1) @address_kept to ptr)
; CHECK: @too_big = internal addrspace(1) constant [20000 x float]
; CHECK: @rehomed = internal addrspace(1) constant
@by_section = internal global [8 x [8 x float]] undef, section ".shared", align 32
@dynamic = external global [0 x float], section "shared", align 4
@by_annotation = global [4 x float] zeroinitializer
@by_option = internal global [4 x float] zeroinitializer
@never_written = internal global [2 x float] [float 1.0, float 2.0]
@written = internal global float 0.0
@address_kept = internal constant float 3.0
@holder = global ptr @address_kept
@too_big = internal constant [20000 x float] zeroinitializer

@rehomed = internal addrspace(4) constant [2 x float] [float 1.0, float 2.0], section ".global"

define internal float @get(ptr %p, i32 %i) {
  %q = getelementptr inbounds float, ptr %p, i32 %i
  %v = load volatile float, ptr %q
  ret float %v
}

; CHECK-LABEL: @k(
; CHECK: store float %a, ptr addrspace(3) getelementptr inbounds ([8 x float], ptr addrspace(3) getelementptr inbounds ([8 x [8 x float]], ptr addrspace(3) @by_section, i32 0, i32 1), i32 0, i32 2), align 8
; PTX: k: ld.const.32 ld.global.nc.32 ld.volatile.global.32 ld.volatile.shared.32 st.global.32 st.shared.32
define ptx_kernel void @k(ptr %out, i32 %i) {
  %a = call float @get(ptr @by_annotation, i32 %i)
  store float %a, ptr getelementptr inbounds ([8 x float], ptr getelementptr inbounds ([8 x [8 x float]], ptr @by_section, i32 0, i32 1), i32 0, i32 2), align 8
  %b = call float @get(ptr @never_written, i32 %i)
  store float %b, ptr @dynamic
  store float %b, ptr @by_option
  call float @get(ptr @by_section, i32 %i)
  call float @get(ptr @by_option, i32 %i)
  call float @get(ptr @written, i32 %i)
  call float @get(ptr addrspacecast (ptr addrspace(4) @rehomed to ptr), i32 %i)
  %c = call float @get(ptr @too_big, i32 %i)
  store float %c, ptr @written
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @by_annotation, !"constant", i32 1}
