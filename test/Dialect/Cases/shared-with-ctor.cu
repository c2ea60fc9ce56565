// __shared__ objects whose type has a default member initialiser.
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: .shared {{.*}} .b8 {{.*}}[16]

struct Cell {
  int v = 0;
};
__global__ void k(int *p) {
  __shared__ Cell c[4];
  c[threadIdx.x].v = 1;
  __syncthreads();
  *p = c[0].v;
}
