// Hazard: several threads compute and store the same word, and a store is lost.
#include "check.h"

// threadIdx.y is ignored, so each sum is computed by every row of the block.
__global__ void sumColumns(unsigned *out, const unsigned *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = 0;
  for (int k = 0; k < n; ++k) {
    sum += a[k * n + i];
    if (k >= n - 1)
      out[i] = sum;
  }
}

int main() {
  const int n = opaque(512);
  Words input = pattern(n * n, 1), want(n);
  for (int k = 0; k < n * n; ++k)
    want[k % n] += input[k];
  unsigned *a = upload(input), *out = upload(Words(n));
  sumColumns<<<n / 32, dim3(32, 8)>>>(out, a, n);
  expect("duplicated threads", out, want);
  return pass();
}
