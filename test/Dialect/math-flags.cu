// Each numerics flag selects the instructions that it does under nvcc.
//
// RUN: %ptx | FileCheck %s --check-prefixes=CHECK,EXACT
// RUN: %ptx -use_fast_math | FileCheck %s --check-prefixes=CHECK,FAST
// RUN: %ptx -prec-div=false -prec-sqrt=false -fmad=false \
// RUN:   | FileCheck %s --check-prefixes=CHECK,LOOSE

#define KERNEL(name, ...)                                                      \
  extern "C" __global__ void name(float *out, float a, float b) {              \
    *out = __VA_ARGS__;                                                        \
  }

// CHECK-LABEL: .entry quotient(
// EXACT:       div.rn.f32
// FAST:        div.approx.ftz.f32
// LOOSE:       div.full.f32
KERNEL(quotient, a / b)

// CHECK-LABEL: .entry reciprocal(
// EXACT:       rcp.rn.f32
// FAST:        rcp.approx.ftz.f32
// LOOSE:       rcp.approx.f32
KERNEL(reciprocal, 1 / a)

// CHECK-LABEL: .entry stated(
// CHECK:       div.rn
// CHECK:       sqrt.rn
KERNEL(stated, __fsqrt_rn(__fdiv_rn(a, b)))

// CHECK-LABEL: .entry root(
// EXACT:       sqrt.rn.f32
// FAST:        sqrt.approx.ftz.f32
// LOOSE:       sqrt.approx.f32
KERNEL(root, sqrt(a))

// CHECK-LABEL: .entry sine(
// EXACT-NOT:   sin.approx
// FAST:        sin.approx.ftz.f32
KERNEL(sine, std::sin(a))

// Nothing is reassociated.
// CHECK-LABEL: .entry sums(
// EXACT:       fma.rn.f32
// LOOSE:       mul.rn.f32
// CHECK:       add.rn{{.*}}0f3F800000
// CHECK:       add.rn{{.*}}0f40000000
KERNEL(sums, a *b + a + 1 + 2)

// CHECK-LABEL: .entry folded(
// CHECK:       1080743361
KERNEL(folded, expf(1.3f))

// CHECK-LABEL: .entry narrowed(
// CHECK:       cvt.rzi{{(.ftz)?}}.u32.f32
KERNEL(narrowed, (unsigned char)a)
