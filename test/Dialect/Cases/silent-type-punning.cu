// No type-based alias analysis in device code (the last load must stay in the PTX).
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: ld.global

__global__ void k(int *i, float *f, int *out) {
  *i = 1;
  *f = 2.f;
  *out = *i;
}
