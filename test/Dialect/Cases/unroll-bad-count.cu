// A negative unroll count to be a warning only.
//
// RUN: %object 2>&1 | FileCheck %s
// CHECK: warning: {{.*}}the count is not positive
// clang-format off

__global__ void k(int *p, int n) {
#pragma unroll -1
  for (int i = 0; i < n; i++) p[i]++;
}
