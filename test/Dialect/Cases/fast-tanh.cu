// The __tanhf device intrinsic.
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: tanh.approx.f32

__global__ void k(float *p) { *p = __tanhf(*p); }
