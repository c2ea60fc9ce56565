// Hazard: a one-past-the-end or 1-based pointer lies in the next allocation.
#include "check.h"

__global__ void foldFromEnd(unsigned *out, const unsigned *end, int n,
                            int size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < n; ++k)
    out[i * n + n / 2] += end[i * n + k - size] * (k + 1);
}

__global__ void foldOneBased(unsigned *out, const unsigned *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 1; k <= n; ++k)
    out[i * n + n / 2] += a[i * n + k] * k;
}

int main() {
  const int rows = 128, n = 32, size = rows * n, count = 8;
  // Equal power-of-two blocks are normally placed back to back.
  unsigned *blocks[count];
  for (int b = 0; b < count; ++b)
    blocks[b] = upload(pattern(size, b));
  for (int b = 0; b < count; ++b) {
    Words want = pattern(size, b);
    foldFromEnd<<<2, 64>>>(blocks[b], blocks[b] + size, n, size);
    foldOnHost(want.data(), want.data(), rows, n);
    expect("one past the end", blocks[b], want);

    uintptr_t before = (uintptr_t)blocks[b] - sizeof(unsigned);
    foldOneBased<<<2, 64>>>(blocks[b], (const unsigned *)before, n);
    foldOnHost(want.data(), want.data(), rows, n);
    expect("1-based", blocks[b], want);
  }
  for (unsigned *block : blocks)
    CHECK(cudaFree(block));
  return pass();
}
