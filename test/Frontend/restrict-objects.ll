; RUN: cudaclang-opt -mcpu=sm_90 -passes=cudaclang-restrict-objects %s -S \
; RUN:   -pass-remarks-missed=cudaclang 2> %t.log \
; RUN:   | FileCheck %s --implicit-check-not=cudaclang.restrict --implicit-check-not=freeze
; RUN: FileCheck %s --check-prefix=REMARK < %t.log

target triple = "nvptx64-nvidia-cuda"

declare void @unknown(ptr)

; Only plain accesses inside the lifetime get scopes.
; CHECK-LABEL: @plain_only(
; CHECK:      store i32 0, ptr %other, align 4{{$}}
; CHECK-NEXT: call void @llvm.experimental.noalias.scope.decl(metadata [[P:![0-9]+]])
; CHECK-NEXT: store i32 1, ptr %a, align 4, !alias.scope [[P]]{{$}}
; CHECK-NEXT: store i32 2, ptr %other, align 4, !noalias [[P]]{{$}}
; CHECK-NEXT: store volatile i32 3, ptr %other, align 4{{$}}
; CHECK-NEXT: atomicrmw add ptr %other, i32 4 monotonic, align 4{{$}}
; CHECK-NEXT: call void @llvm.nvvm.membar.gl(){{$}}
; CHECK-NEXT: store i32 5, ptr %other, align 4{{$}}
define void @plain_only(ptr %a, ptr %other) {
  %p = alloca ptr, !cudaclang.restrict !0
  store i32 0, ptr %other
  call void @llvm.lifetime.start.p0(ptr %p)
  store ptr %a, ptr %p
  %v = load ptr, ptr %p
  store i32 1, ptr %v
  store i32 2, ptr %other
  store volatile i32 3, ptr %other
  atomicrmw add ptr %other, i32 4 monotonic
  call void @llvm.nvvm.membar.gl()
  call void @llvm.lifetime.end.p0(ptr %p)
  store i32 5, ptr %other
  ret void
}

; A choice, a difference of addresses and a copy in memory may all be based on
; the pointer.
; CHECK-LABEL: @maybe_based(
; CHECK: store i32 1, ptr %a, align 4, !alias.scope
; CHECK: store i32 2, ptr %either, align 4{{$}}
; CHECK: store i32 3, ptr %rebuilt, align 4{{$}}
; CHECK: store i32 4, ptr %reloaded, align 4{{$}}
define void @maybe_based(ptr %a, ptr %other, i1 %c, ptr %in, ptr %out) {
  %p = alloca ptr, !cudaclang.restrict !0
  call void @llvm.lifetime.start.p0(ptr %p)
  store ptr %a, ptr %p
  %v = load ptr, ptr %p
  store i32 1, ptr %v
  %either = select i1 %c, ptr %v, ptr %other
  store i32 2, ptr %either
  %x = ptrtoint ptr %v to i64
  %y = ptrtoint ptr %other to i64
  %distance = sub i64 %x, %y
  %rebuilt = getelementptr i8, ptr %other, i64 %distance
  store i32 3, ptr %rebuilt
  store ptr %v, ptr %out
  %reloaded = load ptr, ptr %in
  store i32 4, ptr %reloaded
  ret void
}

; REMARK: restrict on 'p' is not used: its address escapes
; CHECK-LABEL: @escapes(
; CHECK-NOT: !noalias
; CHECK: ret void
define void @escapes(ptr %a, ptr %other) {
  %p = alloca ptr, !cudaclang.restrict !0
  call void @llvm.lifetime.start.p0(ptr %p)
  store ptr %a, ptr %p
  call void @unknown(ptr %p)
  %v = load ptr, ptr %p
  store i32 1, ptr %v
  store i32 2, ptr %other
  ret void
}

; Each end of a vector's copy gets its own scopes. A copy that stays whole gets
; none that would go stale if it were inlined twice.
; CHECK-LABEL: @copy(
; CHECK: load {{.*}} %from, align 16, !alias.scope [[FROM:![0-9]+]], !noalias [[TO:![0-9]+]]
; CHECK: store {{.*}} %to, align 16, !alias.scope [[TO]], !noalias [[FROM]]
; CHECK: call void @llvm.memcpy{{.*}} i1 false){{$}}
define void @copy(ptr byval({ptr, ptr}) "cudaclang.restrict"="0,8" %s) {
  %to = load ptr, ptr %s
  %second = getelementptr i8, ptr %s, i64 8
  %from = load ptr, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 999, i1 false)
  ret void
}

!0 = !{!""}
