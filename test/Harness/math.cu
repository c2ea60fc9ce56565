// The math library, against values from a double-precision host library.
//
// RUN: %run %s --compare | FileCheck %s

#include <cassert>
#include <cstdio>
#include <cuda_fp16.h>

// clang-format off
// LAUNCH: grid: 1
// LAUNCH: block: 1
// LAUNCH: launches:

// LAUNCH: - kernel: single
// LAUNCH:   buffers: {y: {type: float32, shape: 8}}
// LAUNCH:   args: [0.75, 1e10, y]
// LAUNCH:   expect:
// LAUNCH:     y:
// LAUNCH:       rtol: 5e-7
// LAUNCH:       values: [2.1170000166, -0.2876820725, -0.4875060251, 0.6495190528,
// LAUNCH:                0.7111556337, 1.1547005384, 0.6351489524, 0.7316888689]
// CHECK: PASS single {{.*}} as expected
__global__ void single(float x, float huge, float *y) {
  y[0] = expf(x), y[1] = logf(x), y[2] = sinf(huge), y[3] = powf(x, 1.5f);
  y[4] = erff(x), y[5] = rsqrtf(x), y[6] = tanhf(x), y[7] = __cosf(x);
}

// LAUNCH: - kernel: twice
// LAUNCH:   buffers: {y: {type: float64, shape: 5}}
// LAUNCH:   args: [0.75, 1e22, y]
// LAUNCH:   expect:
// LAUNCH:     y:
// LAUNCH:       rtol: 1e-15
// LAUNCH:       values: [2.117000016612675, -0.2876820724517809, -0.8522008497671888,
// LAUNCH:                0.9085602964160698, 0.6435011087932844]
// CHECK: PASS twice {{.*}} as expected
__global__ void twice(double x, double huge, double *y) {
  y[0] = exp(x), y[1] = log(x), y[2] = sin(huge), y[3] = cbrt(x), y[4] = atan(x);
}

// LAUNCH: - {kernel: exact, args: [1]}
// CHECK: PASS exact
__global__ void exact(int one) {
  float f = one, tiny = 1e-20f * one;
  assert(__fadd_ru(f, tiny) == 1 + 0x1p-23f && __fadd_rz(f, tiny) == 1);
  assert(__fsub_rd(f, tiny) == 1 - 0x1p-24f);
  assert(__ddiv_ru(one, 3) > __ddiv_rd(one, 3));
  assert(__float2int_rn(2.5f * f) == 2 && __float2int_ru(2.1f * f) == 3);
  assert(__int2float_rz(0x7fffffff * one) == 0x1p31f - 128);
  assert(__float2int_rz(1e20f * f) == 0x7fffffff);
  assert(__umulhi(0x80000000u * one, 6) == 3 && __mul24(-one, 5) == -5);
  assert(__byte_perm(0x03020100 * one, 0x07060504, 0x7150) == 0x07010500);
  assert(__ffs(8 * one) == 4 && __ffs(one - 1) == 0 && __popc(7 * one) == 3);
  assert(__dp4a(int(0xff020304 * one), 0x01010101, 10) == 18);
  assert(__funnelshift_lc(5, 9, 40 * one) == 5 && __sad(-one, 4, 2) == 7);
  assert(__saturatef(-f) == 0 && signbit(fminf(0 * f, -0.f * f)));
  assert(__half2float(__float2half(1.0004f * f)) == 1);
}

// Blocks print in order.
// LAUNCH: - {kernel: speak, args: [-7], grid: 2}
// CHECK-NEXT: 0: -7| 2.50|0000ff|-7000000000|x|ok  |100%
// CHECK-NEXT: 1: -7|
__global__ void speak(int n) {
  printf("%u: %d|%5.2f|%06x|%lld|%c|%-*s|100%%\n", blockIdx.x, n, 2.5f, 255,
         n * 1000000000ll, 'x', 4, "ok");
}
