// Hazard: the threads of a block choose different bodies and never meet again.
#include "check.h"

// Every other thread's sum lies in its own input, so only half may be batched.
__global__ void foldAndPass(unsigned *data, unsigned *out, int n) {
  __shared__ unsigned passed[64];
  int t = threadIdx.x;
  unsigned *row = data + t * n, *sum = t % 2 ? row + n / 2 : out + t;
  for (int k = 0; k < n; ++k)
    *sum += row[k];
  passed[t] = __shfl_xor_sync(~0u, *sum, 1);
  __syncthreads();
  out[t] = passed[63 - t];
}

int main() {
  const int threads = 64, n = opaque(200);
  Words rows = pattern(threads * n, 1), sums(threads), want(threads);
  unsigned *data = upload(rows), *out = upload(sums);
  for (int t = 0; t < threads; ++t) {
    unsigned &sum = t % 2 ? rows[t * n + n / 2] : sums[t];
    for (int k = 0; k < n; ++k)
      sum += rows[t * n + k];
    want[63 - (t ^ 1)] = sum;
  }
  foldAndPass<<<1, threads>>>(data, out, n);
  expect("sums", out, want);
  return pass();
}
