// 128-bit atomicExch and atomicCAS on sm_90.
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK-DAG: atom{{.*}}.exch.b128
// CHECK-DAG: atom{{.*}}.cas.b128

struct alignas(16) Pair {
  long long a, b;
};
__global__ void k(Pair *p) {
  p[1] = atomicExch(p, p[2]);
  p[3] = atomicCAS(p, p[4], p[5]);
}
