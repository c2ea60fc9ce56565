// Narrowing of a non-constant inside braces to be a warning.
//
// RUN: %object 2>&1 | FileCheck %s
// CHECK: warning: {{.*}}cannot be narrowed

dim3 shape(int n, size_t m) { return dim3{n, m, 1}; }
__global__ void k(float *p, double d) {
  float v[] = {d, threadIdx.x};
  *p = v[0] + v[1];
}
