// The real probe, on a real kernel.
// REQUIRES: gpu, cupti
// RUN: cudaclang-bench --runs=2 --jobs=2 --compiler=cudaclang \
// RUN:   --compiler='off=cudaclang --fast-paths=off' %s | FileCheck %s
// CHECK: gpu {{.*}}x identical
// CHECK-NEXT: count {{[0-9.]+}} us

__global__ void count(int *out) { out[threadIdx.x] = threadIdx.x; }

int main() {
  int *device, host[32];
  cudaMalloc(&device, sizeof host);
  count<<<1, 32>>>(device);
  return cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
}
