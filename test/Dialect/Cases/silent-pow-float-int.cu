// Pow(float, int) computed in double, as the C++11 overload rules say (f64 in the PTX).
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: cvt.f64.f32

__global__ void k(float *p, int n) { *p = pow(*p, n); }
