; RUN: cudaclang-opt -mcpu=sm_90 -passes=cudaclang-fold-powers-of-two %s -S | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; __powf(4, 3)
; CHECK-LABEL: @exact
; CHECK-NEXT:  ret float 6.400000e+01
define float @exact() {
  %log = call float @llvm.nvvm.lg2.approx.f(float 4.0)
  %power = fmul float %log, 3.0
  %result = call float @llvm.nvvm.ex2.approx.f32(float %power)
  ret float %result
}

; Not a power of two, negative, subnormal; not whole, a subnormal result.
; CHECK-LABEL:   @inexact
; CHECK-COUNT-3: call float @llvm.nvvm.lg2
; CHECK-COUNT-2: call float @llvm.nvvm.ex2
define void @inexact() {
  call float @llvm.nvvm.lg2.approx.f(float 6.0)
  call float @llvm.nvvm.lg2.approx.f(float -4.0)
  call float @llvm.nvvm.lg2.approx.ftz.f(float 0x36A0000000000000)
  call float @llvm.nvvm.ex2.approx.f32(float 0.5)
  call float @llvm.nvvm.ex2.approx.ftz.f32(float -130.0)
  ret void
}
