// __managed__ variables, visible to both host and device.
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: .attribute(.managed)

__managed__ int counter;
__global__ void k() { counter++; }
int main() {
  counter = 1;
  k<<<1, 1>>>();
  cudaDeviceSynchronize();
  return counter != 2;
}
