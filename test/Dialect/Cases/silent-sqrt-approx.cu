// A correctly rounded sqrtf by default (sqrt.rn.f32 in the PTX).
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: sqrt.rn.f32

__global__ void k(float *p) { *p = sqrtf(*p); }
