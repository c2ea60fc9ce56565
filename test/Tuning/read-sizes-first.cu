// RUN: cudaclang -arch=sm_90 -ptx --fast-paths=off %s -o - | FileCheck %s
// CHECK: %ntid.x
// CHECK: %ctaid.x

__global__ void number(int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i;
}
