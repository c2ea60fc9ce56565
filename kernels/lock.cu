// A critical section: each block adds its sum to a total under a spin lock.
#include "example.h"

__global__ void lockedSum(const int *in, int *total, int *mutex, int n) {
  __shared__ int blockSum;
  if (threadIdx.x == 0)
    blockSum = 0;
  __syncthreads();
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += gridDim.x * blockDim.x)
    sum += in[i];
  atomicAdd(&blockSum, sum);
  __syncthreads();

  if (threadIdx.x == 0) {
    while (atomicCAS(mutex, 0, 1) != 0) {
    }
    __threadfence();
    *total += blockSum;
    __threadfence();
    atomicExch(mutex, 0);
  }
}

void run(int n) {
  Array<int> in = uniform<int>(n, 0, 10), total(1), mutex(1);
  int grid = std::min(blocks(n, 256), 64);
  measure([&] {
    total.zero();
    lockedSum<<<grid, 256>>>(in.data(), total.data(), mutex.data(), n);
  });
  check(total, 0, [&](size_t) {
    int sum = 0;
    for (int i = 0; i < n; i++)
      sum += in[i];
    return sum;
  });
}

int main() {
  for (int n : {1001, 1 << 18, 5000011, 1 << 23})
    run(n);
  return pass();
}
