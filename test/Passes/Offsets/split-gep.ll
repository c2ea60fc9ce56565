; RUN: %opt -passes=cudaclang-split-gep -S %s | FileCheck %s
; RUN: %opt -passes=cudaclang-split-gep -disable-output -pass-remarks-missed=cudaclang %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK
; RUN: %opt -passes=cudaclang-split-gep -emit-ptx %s | FileCheck %s --check-prefix=PTX

@a = internal addrspace(3) global [32 x [32 x float]] undef, align 4

; CHECK-LABEL: @tile(
; CHECK: load volatile float, ptr addrspace(3) %p0
; CHECK: [[P:%.*]] = getelementptr inbounds i8, ptr addrspace(3) %p0, i32 136
; CHECK: load volatile float, ptr addrspace(3) [[P]]
; PTX-LABEL: .entry tile
; PTX: ld.volatile.shared.b32 {{.*}}, [[[BASE:%r[0-9]+]]];
; PTX: ld.volatile.shared.b32 {{.*}}, [[[BASE]]+136];
define ptx_kernel void @tile(i32 %x, i32 %y) {
  %i0 = zext i32 %x to i64
  %j0 = zext i32 %y to i64
  %p0 = getelementptr inbounds [32 x [32 x float]], ptr addrspace(3) @a, i64 0, i64 %i0, i64 %j0
  load volatile float, ptr addrspace(3) %p0
  %x1 = add i32 %x, 1
  %y2 = add i32 %y, 2
  %i1 = zext i32 %x1 to i64
  %j2 = zext i32 %y2 to i64
  %row = getelementptr inbounds [32 x float], ptr addrspace(3) @a, i64 %i1
  %p1 = getelementptr inbounds float, ptr addrspace(3) %row, i64 %j2
  load volatile float, ptr addrspace(3) %p1
  ret void
}

; Neither access always runs, so the base is computed without their flags.
; CHECK-LABEL: @two_arms(
; CHECK: [[BYTES:%.*]] = mul i32 %x, 4
; CHECK: %base = getelementptr i8, ptr addrspace(3) @a, i32 [[BYTES]]
; CHECK: getelementptr i8, ptr addrspace(3) %base, i32 -4
; CHECK: getelementptr i8, ptr addrspace(3) %base, i32 4
define ptx_kernel void @two_arms(i32 %x, i1 %c) {
  br i1 %c, label %left, label %right
left:
  %l = add nsw i32 %x, -1
  %p = getelementptr inbounds float, ptr addrspace(3) @a, i32 %l
  store float 0.0, ptr addrspace(3) %p
  ret void
right:
  %r = add nuw i32 %x, 1
  %q = getelementptr inbounds float, ptr addrspace(3) @a, i32 %r
  store float 0.0, ptr addrspace(3) %q
  ret void
}

; CHECK-LABEL: @global_thread_index(
; CHECK: getelementptr inbounds i8, ptr %p0, i64 148
define ptx_kernel void @global_thread_index(ptr %g) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %row0 = mul i32 %t, 37
  %i0 = zext i32 %row0 to i64
  %p0 = getelementptr float, ptr %g, i64 %i0
  store float 0.0, ptr %p0
  %t1 = add i32 %t, 1
  %row1 = mul i32 %t1, 37
  %i1 = zext i32 %row1 to i64
  %p1 = getelementptr float, ptr %g, i64 %i1
  store float 0.0, ptr %p1
  ret void
}

; CHECK-LABEL: @global_known_bits(
; CHECK: getelementptr inbounds i8, ptr %p0, i64 12
define ptx_kernel void @global_known_bits(ptr %g, i32 %x) {
  %x0 = shl i32 %x, 2
  %i0 = zext i32 %x0 to i64
  %p0 = getelementptr float, ptr %g, i64 %i0
  store float 0.0, ptr %p0
  %x3 = add i32 %x0, 3
  %i3 = zext i32 %x3 to i64
  %p3 = getelementptr float, ptr %g, i64 %i3
  store float 0.0, ptr %p3
  ret void
}

; CHECK-LABEL: @global_signed(
; CHECK: getelementptr inbounds i8, ptr %p0, i64 -4
define ptx_kernel void @global_signed(ptr %g, i32 %x) {
  %p0 = getelementptr float, ptr %g, i32 %x
  store float 0.0, ptr %p0
  %before = add nsw i32 %x, -1
  %p1 = getelementptr float, ptr %g, i32 %before
  store float 0.0, ptr %p1
  ret void
}

; The sums may wrap, but neither index is negative.
; CHECK-LABEL: @global_not_negative(
; CHECK: getelementptr inbounds i8, ptr %p0, i64 -4000
define ptx_kernel void @global_not_negative(ptr %g, i32 %x, i32 %row) {
  %here = add nuw nsw i32 %row, %x
  %i0 = zext nneg i32 %here to i64
  %p0 = getelementptr float, ptr %g, i64 %i0
  store float 0.0, ptr %p0
  %back = add i32 %x, -1000
  %above = add i32 %back, %row
  %i1 = zext nneg i32 %above to i64
  %p1 = getelementptr float, ptr %g, i64 %i1
  store float 0.0, ptr %p1
  ret void
}

; Declined: nsw says nothing of an unsigned index.
; CHECK-LABEL: @global_may_wrap(
; CHECK: %p1 = getelementptr inbounds float, ptr %g, i64 %i1
; CHECK: store float 0.000000e+00, ptr %p1
; REMARK: a constant stays in an index that may wrap
; REMARK-NOT: remark
define ptx_kernel void @global_may_wrap(ptr %g, i32 %x) {
  %i0 = zext i32 %x to i64
  %p0 = getelementptr inbounds float, ptr %g, i64 %i0
  store float 0.0, ptr %p0
  %x1 = add nsw i32 %x, 1
  %i1 = zext i32 %x1 to i64
  %p1 = getelementptr inbounds float, ptr %g, i64 %i1
  store float 0.0, ptr %p1
  ret void
}

; Declined: the bit is unknown, so the xor may add or subtract.
; CHECK-LABEL: @xor_of_unknown_bit(
; CHECK: %p1 = getelementptr inbounds float, ptr addrspace(3) @a, i32 %flipped
; CHECK: store float 0.000000e+00, ptr addrspace(3) %p1
define ptx_kernel void @xor_of_unknown_bit(i32 %x) {
  %p0 = getelementptr inbounds float, ptr addrspace(3) @a, i32 %x
  store float 0.0, ptr addrspace(3) %p0
  %flipped = xor i32 %x, 32
  %p1 = getelementptr inbounds float, ptr addrspace(3) @a, i32 %flipped
  store float 0.0, ptr addrspace(3) %p1
  ret void
}
