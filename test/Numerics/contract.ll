; RUN: cudaclang-opt -mcpu=sm_90 -passes=cudaclang-contract %s -S | FileCheck %s
; RUN: cudaclang-opt -mcpu=sm_90 -passes=cudaclang-contract %s -S \
; RUN:   | llc -mcpu=sm_90 | FileCheck %s --check-prefix=PTX
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @subtracted(
; CHECK-NEXT:  [[NEG:%.*]] = fneg float %a
; CHECK-NEXT:  %s = call float @llvm.fma.f32(float [[NEG]], float %b, float %c)
; PTX-LABEL:   subtracted(
; PTX:         fma.rn.f32
define float @subtracted(float %a, float %b, float %c) {
  %p = fmul contract float %a, %b
  %s = fsub contract float %c, %p
  ret float %s
}

; CHECK-LABEL: @two_products(
; CHECK-NEXT:  %q = fmul float %c, %d
; CHECK-NEXT:  %s = call float @llvm.fma.f32(float %a, float %b, float %q)
define float @two_products(float %a, float %b, float %c, float %d) {
  %p = fmul contract float %a, %b
  %q = fmul contract float %c, %d
  %s = fadd contract float %p, %q
  ret float %s
}

; What is not fused here must not be fused by ptxas either.
; CHECK-LABEL: @forbidden(
; CHECK-NEXT:  fmul float
; CHECK-NEXT:  fadd float
; PTX-LABEL:   forbidden(
; PTX:         mul.rn.f32
; PTX:         add.rn.f32
define float @forbidden(float %a, float %b, float %c) {
  %p = fmul float %a, %b
  %s = fadd contract float %p, %c
  ret float %s
}
