// Extern __shared__ arrays that state a size.
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: {{^[[:space:]]*}}.shared {{.*}} .b8 s[64]

__global__ void k(int *p) {
  extern __shared__ int s[16];
  s[threadIdx.x] = 1;
  __syncthreads();
  *p = s[0];
}
