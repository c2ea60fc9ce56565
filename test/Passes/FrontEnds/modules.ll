; Names, annotations, triples and layouts as other front ends write them.

; RUN: split-file %s %t
; RUN: %ptx %t/names.ll && %accesses && FileCheck %s --check-prefix=NAMES < %t.ptx
; NAMES-DAG: .global {{.*}} _1st_table
; NAMES-DAG: .entry julia_saxpy__1(
; NAMES-DAG: .entry julia_saxpy__1_1(
; NAMES-DAG: .entry caf__(

; RUN: %opt -passes=verify -S %t/bare.ll | FileCheck %s --check-prefix=BARE
; BARE: target datalayout = "e-p3:32:32-p4:32:32-
; BARE: target triple = "nvptx64-nvidia-cuda"
; BARE: load i64, ptr %p, align 8

; Byte offsets into this struct count on 64-bit shared pointers.
; RUN: %opt -emit-ptx %t/wide.ll -o %t.ptx && %accesses && FileCheck %s --check-prefix=WIDE < %t.ptx
; WIDE: st.global.b64

; RUN: not %opt -S %t/host.ll 2>&1 | FileCheck %s --check-prefix=HOST
; HOST: error: '{{.*}}host.ll' is for target 'x86_64-unknown-linux-gnu', not nvptx64-nvidia-cuda
; RUN: not %opt -S %t/layout.ll 2>&1 | FileCheck %s --check-prefix=LAYOUT
; LAYOUT: error: '{{.*}}layout.ll' has data layout 'E-p:32:32', which is not that of nvptx64-nvidia-cuda

; RUN: not %opt -S %t/initialised.ll 2>&1 | FileCheck %s --check-prefix=INITIALISED
; INITIALISED: error: shared variable 'tile' cannot have an initialiser
; RUN: not %opt -S %t/stored.ll 2>&1 | FileCheck %s --check-prefix=STORED
; STORED: error: {{.*}}store to constant variable 'weights'
; RUN: not %opt -passes='cudaclang<shared=tlie>' -S %t/bare.ll 2>&1 | FileCheck %s --check-prefix=TYPO
; TYPO: error: there is no variable 'tlie' to place

;--- names.ll
target triple = "nvptx64-nvidia-cuda"
@"1st.table" = addrspace(1) global i32 0
define void @"julia_saxpy!.1"(ptr %p) {
  call void @"core::fill<T>"(ptr %p)
  ret void
}
define void @"julia_saxpy#.1"() {
  store i32 1, ptr addrspace(1) @"1st.table"
  ret void
}
define ptx_kernel void @"caf\C3\A9"() {
  ret void
}
define internal void @"core::fill<T>"(ptr %p) noinline {
  store i32 0, ptr %p
  ret void
}
!nvvm.annotations = !{!0, !1}
!0 = !{ptr @"julia_saxpy!.1", !"kernel", i32 1}
!1 = !{ptr @"julia_saxpy#.1", !"kernel", i32 1}

;--- bare.ll
define i64 @f(ptr %p) {
  %v = load i64, ptr %p
  ret i64 %v
}

;--- wide.ll
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
@tile = internal addrspace(3) global [64 x float] undef
define ptx_kernel void @k(ptr %out) {
  store ptr addrspace(3) @tile, ptr %out
  ret void
}

;--- host.ll
target triple = "x86_64-unknown-linux-gnu"

;--- layout.ll
target datalayout = "E-p:32:32"

;--- initialised.ll
@tile = internal global [2 x i32] [i32 1, i32 2], section ".shared"
define ptx_kernel void @k(i32 %v) {
  store i32 %v, ptr @tile
  ret void
}

;--- stored.ll
@weights = global [2 x i32] zeroinitializer, section ".const"
define internal void @clear(ptr %p) {
  store i32 0, ptr %p
  ret void
}
define ptx_kernel void @k() {
  call void @clear(ptr @weights)
  ret void
}
