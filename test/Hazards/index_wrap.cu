// Hazard: index arithmetic wraps, or exceeds 32 bits on the way to a small
// index.
#include "check.h"

// Unsigned wrap-around is defined: the two biases cancel modulo 2^32. A range
// computed without wrapping puts the reads 16 GB away from the writes.
__global__ void foldWrapped(unsigned *out, const unsigned *a, unsigned n,
                            unsigned up, unsigned down) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned k = 0; k < n; ++k)
    out[i * n + n / 2] += a[up + i * n + k + down] * (k + 1);
}

// Every argument and every final index fits 32 bits; the product does not.
__global__ void sample(unsigned *out, const unsigned *a, long long step,
                       long long size, int n) {
  long long i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < n; ++k)
    out[i] += a[(i * n + k) * step % size];
}

int main() {
  const int rows = 128, n = 32, size = 4093;
  Words input = pattern(rows * n, 1), want = pattern(rows * n, 2);
  unsigned *a = upload(input), *out = upload(want);
  foldWrapped<<<2, 64>>>(out, out, n, opaque(0x70000000u), opaque(0x90000000u));
  foldOnHost(want.data(), want.data(), rows, n);
  expect("wrapping index", out, want);

  const long long step = 1000000007;
  sample<<<2, 64>>>(out, a, step, size, n);
  for (long long i = 0; i < rows; ++i)
    for (int k = 0; k < n; ++k)
      want[i] += input[(i * n + k) * step % size];
  expect("wide intermediate", out, want);
  CHECK(cudaFree(a));
  CHECK(cudaFree(out));
  return pass();
}
