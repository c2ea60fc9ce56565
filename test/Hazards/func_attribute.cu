// Hazard: cudaFuncSetAttribute reaches the original kernel but not its clone.
#include "check.h"

__global__ void foldStaged(unsigned *out, const unsigned *a, int n) {
  extern __shared__ unsigned stage[];
  int i = threadIdx.x;
  for (int k = 0; k < n; ++k)
    stage[k * blockDim.x + i] = k + 1;
  for (int k = 0; k < n; ++k)
    out[i * n + n / 2] += a[i * n + k] * stage[k * blockDim.x + i];
}

int main() {
  const int rows = 128, n = 128, bytes = rows * n * sizeof(unsigned);
  Words input = pattern(rows * n, 1), want = pattern(rows * n, 2);
  unsigned *a = upload(input), *out = upload(want);

  // A first launch below the 48 KB default, so early mirroring is not enough.
  foldStaged<<<1, rows, bytes / 4>>>(out, a, n / 4);
  foldOnHost(want.data(), input.data(), rows, n / 4);
  expect("16 KB", out, want);

  // The handle is opaque, as if the attribute were set in another file.
  CHECK(cudaFuncSetAttribute(opaque((const void *)foldStaged),
                             cudaFuncAttributeMaxDynamicSharedMemorySize,
                             bytes));
  foldStaged<<<1, rows, bytes>>>(out, a, n);
  foldOnHost(want.data(), input.data(), rows, n);
  expect("64 KB", out, want);
  CHECK(cudaFree(a));
  CHECK(cudaFree(out));
  return pass();
}
