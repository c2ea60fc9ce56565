// A tree reduction in shared memory, giving one sum for each block.
#include "example.h"

constexpr int threads = 256;

__global__ void reduce(const float *in, float *sums, int n) {
  __shared__ float partial[threads];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  partial[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half)
      partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    sums[blockIdx.x] = partial[0];
}

void run(int n) {
  Array<float> in = uniform<float>(n, 0, 1), sums(blocks(n, threads));
  measure([&] { reduce<<<sums.size(), threads>>>(in.data(), sums.data(), n); });
  check(sums, 1e-5, [&](int block) {
    double sum = 0;
    for (int i = block * threads; i < std::min(n, (block + 1) * threads); i++)
      sum += in[i];
    return sum;
  });
}

int main() {
  for (int n : {1001, 1 << 18, 9000011, 1 << 24})
    run(n);
  return pass();
}
