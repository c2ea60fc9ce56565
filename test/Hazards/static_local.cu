// Hazard: a clone gets its own copy of a kernel's static or __shared__
// variables.
#include "check.h"

constexpr int rows = 128, n = 64;

__global__ void foldAndCount(unsigned *out, const unsigned *a,
                             unsigned *count) {
  static unsigned launches[rows];
  // 32 KB: two copies in one kernel would exceed the 48 KB static limit.
  __shared__ unsigned stage[rows * n];
  int i = threadIdx.x;
  for (int k = 0; k < n; ++k)
    stage[k * blockDim.x + i] = k + 1;
  for (int k = 0; k < n; ++k)
    out[i * n + n / 2] += a[i * n + k] * stage[k * blockDim.x + i];
  count[i] = ++launches[i];
}

int main() {
  Words input = pattern(rows * n, 1), want = pattern(rows * n, 2);
  unsigned *a = upload(input), *out = upload(want),
           *count = upload(Words(rows));
  // Disjoint and in-place launches alternate, so both bodies run.
  for (unsigned launch = 1; launch <= 4; ++launch) {
    bool inPlace = launch % 2 == 0;
    foldAndCount<<<1, rows>>>(out, inPlace ? out : a, count);
    foldOnHost(want.data(), inPlace ? want.data() : input.data(), rows, n);
    expect("sums", out, want);
    expect("launch count", count, Words(rows, launch));
  }
  for (unsigned *p : {a, out, count})
    CHECK(cudaFree(p));
  return pass();
}
