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

; A product that is needed anyway stays, as under nvcc.
; CHECK-LABEL: @stored(
; CHECK-NOT:   @llvm.fma
define float @stored(float %a, float %b, float %c, ptr %out) {
  %p = fmul contract float %a, %b
  store float %p, ptr %out
  %s = fadd contract float %p, %c
  ret float %s
}

; CHECK-LABEL: @other_block(
; CHECK-NOT:   @llvm.fma
define float @other_block(float %a, float %b, float %c) {
  %p = fmul contract float %a, %b
  br label %next
next:
  %s = fadd contract float %p, %c
  ret float %s
}

; The difference takes the product with fewer uses, so %p cannot vanish.
; CHECK-LABEL: @contested(
; CHECK:       %s = call float @llvm.fma.f32(float {{%.*}}, float %d, float %p)
; CHECK-NEXT:  %t = fsub float %p, %s
define float @contested(float %a, float %b, float %c, float %d) {
  %p = fmul contract float %a, %b
  %q = fmul contract float %c, %d
  %s = fsub contract float %p, %q
  %t = fsub contract float %p, %s
  ret float %t
}

; CHECK-LABEL: @butterfly(
; CHECK:       %s = call float @llvm.fma.f32(float %a, float %b, float %q)
; CHECK:       %t = call float @llvm.fma.f32(float %a, float %b,
define float @butterfly(float %a, float %b, float %c, float %d) {
  %p = fmul contract float %a, %b
  %q = fmul contract float %c, %d
  %s = fadd contract float %p, %q
  %t = fsub contract float %p, %q
  %r = fdiv float %s, %t
  ret float %r
}
