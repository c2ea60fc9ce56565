; RUN: cudaclang-opt -mcpu=sm_90 -passes=cudaclang-merge-conditions %s -S | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @cheap
; CHECK-NOT:   br
; CHECK:       [[BOTH:%.*]] = {{select|and}} i1 %first
; CHECK-NEXT:  br i1 [[BOTH]], label %body, label %done
define void @cheap(ptr %p, i32 %x, i32 %width) {
  %first = icmp sge i32 %x, 0
  br i1 %first, label %again, label %done
again:
  %last = add i32 %width, -1
  %twice = shl i32 %x, 1
  %second = icmp slt i32 %twice, %last
  br i1 %second, label %body, label %done
body:
  store i32 %x, ptr %p
  br label %done
done:
  ret void
}

; CHECK-LABEL: @divides
; CHECK:       br i1 %first, label %again, label %done
define void @divides(ptr %p, i1 %first, double %x, double %y) {
  br i1 %first, label %again, label %done
again:
  %ratio = fdiv double %x, %y
  %second = fcmp olt double %ratio, 1.0
  br i1 %second, label %body, label %done
body:
  store double %x, ptr %p
  br label %done
done:
  ret void
}
