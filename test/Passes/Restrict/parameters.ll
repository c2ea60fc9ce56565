; RUN: %opt -passes=cudaclang-restrict -S %s | FileCheck %s
; RUN: %opt -passes=cudaclang-restrict -disable-output -pass-remarks-missed=cudaclang %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK
; RUN: %ptx %s && %accesses --count | %lines %s --check-prefix=PTX

; CHECK-LABEL: define internal void @copy(ptr noalias %to, ptr noalias %from)
; CHECK: load float, ptr %from, {{.*}}!invariant.load
; PTX-DAG: copy: ld.global.nc.32*1 st.global.32*1
define internal void @copy(ptr %to, ptr %from) noinline {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %v = load float, ptr %from
  %p = getelementptr float, ptr %to, i32 %t
  store float %v, ptr %p
  ret void
}
define ptx_kernel void @reaches_callee(ptr noalias %out, ptr noalias %in) {
  call void @copy(ptr %out, ptr %in)
  ret void
}

; CHECK-LABEL: define internal void @shift(ptr %to, ptr %from)
; CHECK-NOT: !invariant.load
; CHECK: ret void
; REMARK: parameter 1 is not restrict: some caller may pass memory that is also reached in another way
define internal void @shift(ptr %to, ptr %from) noinline {
  %v = load float, ptr %from
  store float %v, ptr %to
  ret void
}
define ptx_kernel void @same_array_twice(ptr noalias %out, ptr noalias %in) {
  call void @shift(ptr %out, ptr %in)
  %next = getelementptr float, ptr %out, i32 1
  call void @shift(ptr %next, ptr %out)
  ret void
}

; CHECK-LABEL: @barrier(ptr "cudaclang-restrict" %p, ptr %q)
; CHECK: store i32 1, ptr %p, {{.*}}!alias.scope [[P:![0-9]+]]
; CHECK: call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0){{$}}
; CHECK: store i32 %v, ptr %q, {{.*}}!noalias [[P]]
; PTX-DAG: barrier: ld.global.32*1 st.global.32*3
define ptx_kernel void @barrier(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %v = load i32, ptr %p
  store i32 %v, ptr %q
  store i32 2, ptr %p
  ret void
}

; The inliner would put scopes on the fence.
; PTX-DAG: inlined_fence: ld.global.32*1 st.global.32*2
define internal void @fence(ptr noalias %p) alwaysinline {
  store i32 1, ptr %p
  call void @llvm.nvvm.membar.gl()
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
define ptx_kernel void @inlined_fence(ptr %p) {
  call void @fence(ptr %p)
  ret void
}

; CHECK-LABEL: @scopes_on_barrier(
; CHECK: call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0){{$}}
; CHECK-NOT: !invariant.load
; CHECK: ret void
; REMARK: no ld.global.nc: the kernel has a barrier
; PTX-DAG: scopes_on_barrier: ld.global.32*2 st.global.32*2
define ptx_kernel void @scopes_on_barrier(ptr %out, ptr %in) {
  %a = load i32, ptr %in, !alias.scope !2
  store i32 %a, ptr %out, !noalias !2
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0), !noalias !2
  %b = load i32, ptr %in, !alias.scope !2
  store i32 %b, ptr %out, !noalias !2
  ret void
}

; CHECK-LABEL: @one_store_unscoped(
; CHECK-NOT: !invariant.load
; CHECK: ret void
; REMARK: no ld.global.nc: the kernel has a store that may reach the same memory
define ptx_kernel void @one_store_unscoped(ptr %out, ptr %in, ptr %other) {
  %a = load i32, ptr %in, !alias.scope !2
  store i32 %a, ptr %out, !noalias !2
  store i32 %a, ptr %other
  ret void
}

; The pointer comes back from memory, and is written through.
; CHECK-LABEL: @written_through_copy(
; CHECK: %v = load i32, ptr %p, align 4{{$}}
define ptx_kernel void @written_through_copy(ptr noalias %p, ptr %slots, i32 %i) {
  store ptr %p, ptr %slots
  %v = load i32, ptr %p
  %slot = getelementptr ptr, ptr %slots, i32 %i
  %q = load ptr, ptr %slot
  store i32 %v, ptr %q
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
