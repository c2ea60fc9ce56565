// "#pragma unroll" tolerated in front of a statement that is not a loop.
//
// RUN: %object 2>&1 | FileCheck %s
// CHECK: warning: {{.*}}not followed by a loop
// clang-format off

__global__ void k(int *p) {
#pragma unroll
  int s = 0;
  for (int i = 0; i < 8; i++) s += p[i];
  *p = s;
}
