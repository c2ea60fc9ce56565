; Math that NVPTX lacks comes from libdevice, and nothing else of it does.

; RUN: %opt -passes=cudaclang-link-libdevice -S %s | FileCheck %s --implicit-check-not=__nv_tan
; RUN: %ptx %s && %accesses
; RUN: FileCheck %s --check-prefix=PTX --implicit-check-not=.extern < %t.ptx
; RUN: not %opt -passes='cudaclang<libdevice=%t.none>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MISSING

; MISSING: error: this code needs libdevice: '{{.*}}.none': No such file

; CHECK-LABEL: @doubles(
; CHECK: %a = call double @__nv_exp(double %x)
; CHECK: %b = call double @__nv_powi(double %a, i32 %n)
; CHECK: %c = call double @__nv_fmod(double %b, double %x)
; CHECK: call double @__nv_sin(double %c)
; CHECK: call double @__nv_cos(double %c)
define ptx_kernel void @doubles(ptr %out, double %x, i32 %n) {
  %a = call double @llvm.exp.f64(double %x)
  %b = call double @llvm.powi.f64.i32(double %a, i32 %n)
  %c = frem double %b, %x
  %d = call { double, double } @llvm.sincos.f64(double %c)
  store { double, double } %d, ptr %out
  ret void
}

; CHECK-LABEL: @narrow(
; CHECK-COUNT-2: call float @__nv_logf(
; CHECK: [[WIDE:%.*]] = fpext half %h to float
; CHECK: call float @__nv_atan2f(float [[WIDE]],
define ptx_kernel void @narrow(ptr %out, <2 x float> %v, half %h) {
  %a = call <2 x float> @llvm.log.v2f32(<2 x float> %v)
  store <2 x float> %a, ptr %out
  %b = call half @llvm.atan2.f16(half %h, half %h)
  store half %b, ptr %out
  ret void
}

; CHECK-LABEL: @composed(
; CHECK: call double @llvm.round.f64(double %x)
; CHECK: call double @llvm.trunc.f64(double %x)
define ptx_kernel void @composed(ptr %out, double %x) {
  %a = call i64 @llvm.lround.i64.f64(double %x)
  store volatile i64 %a, ptr %out
  %b = call { double, double } @llvm.modf.f64(double %x)
  store { double, double } %b, ptr %out
  ret void
}

; PTX-LABEL: .entry called
; PTX: sqrt.rn.f32
; PTX: sin.approx.f32
declare float @__nv_sqrtf(float)
define ptx_kernel void @called(ptr %out, float %x) {
  %a = call float @__nv_sqrtf(float %x)
  %b = call afn float @llvm.sin.f32(float %a)
  store float %b, ptr %out
  ret void
}

; CHECK: define internal double @__nv_exp(
