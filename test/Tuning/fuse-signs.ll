; RUN: cudaclang-opt -mcpu=sm_90 -passes=cudaclang-fuse-signs %s -S | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @negates_if_true
; CHECK-NEXT:  [[SIGN:%.*]] = select i1 %c, float -1.0{{.*}}, float 1.0
; CHECK-NEXT:  call float @llvm.fma.f32(float [[SIGN]], float %x, float %y)
; CHECK-NEXT:  ret
define float @negates_if_true(i1 %c, float %x, float %y) {
  %minus = fneg float %x
  %signed = select i1 %c, float %minus, float %x
  %sum = fadd float %signed, %y
  ret float %sum
}

; CHECK-LABEL: @negates_if_false
; CHECK-NEXT:  [[SIGN:%.*]] = select i1 %c, double 1.0{{.*}}, double -1.0
; CHECK-NEXT:  call double @llvm.fma.f64(double [[SIGN]], double %x, double %y)
define double @negates_if_false(i1 %c, double %x, double %y) {
  %minus = fneg double %x
  %signed = select i1 %c, double %x, double %minus
  %sum = fadd double %y, %signed
  ret double %sum
}

; CHECK-LABEL: @two_values
; CHECK-NOT:   fma
; CHECK:       ret
define float @two_values(i1 %c, float %x, float %y) {
  %minus = fneg float %y
  %chosen = select i1 %c, float %minus, float %x
  %sum = fadd float %chosen, %y
  ret float %sum
}
