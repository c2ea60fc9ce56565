// threadIdx to be a real, copyable uint3.
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: %tid.x

__global__ void k(unsigned *p) {
  auto t = threadIdx;
  *p = t.x;
}
