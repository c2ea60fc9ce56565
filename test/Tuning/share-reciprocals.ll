; RUN: cudaclang-opt -mcpu=sm_90 -passes=cudaclang-share-reciprocals %s -S | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; The division is conditional, so the early one must not be by zero.
; CHECK-LABEL: @in_loop
; CHECK:       [[D:%.*]] = call i64 @llvm.umax.i64(i64 %{{.*}}, i64 1)
; CHECK-NEXT:  %reciprocal = udiv i64 -1, [[D]]
; CHECK:       divide:
; CHECK-NOT:   urem
; CHECK:       call i64 @llvm.nvvm.mulhi.ull(i64 %{{.*}}, i64 %reciprocal)
; CHECK:       %r = call i64 @llvm.umin.i64
define void @in_loop(ptr %p, i64 %d, i64 %n, i1 %wanted) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %wanted, label %divide, label %latch
divide:
  %r = urem i64 %i, %d
  store volatile i64 %r, ptr %p
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL:   @three_dividends
; CHECK:         udiv i32 -1
; CHECK-NOT:     div
; CHECK-COUNT-3: call i32 @llvm.nvvm.mulhi.ui
; CHECK-NOT:     div
; CHECK:         ret
define i32 @three_dividends(i32 %a, i32 %b, i32 %d) {
  %x = sdiv i32 %a, %d
  %y = sdiv i32 %x, %d
  %z = srem i32 %b, %d
  %sum = add i32 %y, %z
  ret i32 %sum
}

; CHECK-LABEL: @one_dividend
; CHECK-NEXT:  sdiv i32 %a, %d
; CHECK-NEXT:  srem i32 %a, %d
define i32 @one_dividend(i32 %a, i32 %d) {
  %q = sdiv i32 %a, %d
  %r = srem i32 %a, %d
  %sum = add i32 %q, %r
  ret i32 %sum
}

; The first divisor varies, the second is constant, and the third is used in a
; loop that may well run once.
; CHECK-LABEL: @grid_stride
; CHECK-NOT:   reciprocal
; CHECK:       udiv i32 %d, %i
; CHECK-NEXT:  udiv i32 %a, 7
; CHECK-NEXT:  udiv i32 %b, %d
define void @grid_stride(ptr %p, i32 %d, i32 %n) {
entry:
  %stride = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %a = udiv i32 %d, %i
  %b = udiv i32 %a, 7
  %c = udiv i32 %b, %d
  store volatile i32 %c, ptr %p
  %next = add i32 %i, %stride
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
