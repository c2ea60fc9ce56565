// Hazard: an aligned allocation does not make each pointer, row or tail
// aligned.
#include "check.h"

__global__ void scaleRows(unsigned *out, const unsigned *a, int n, int pitch) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < n; ++k)
    out[i * pitch + k] += 3 * a[i * pitch + k];
}

int main() {
  const int rows = 128;
  Words input = pattern(rows * 40, 1), want = pattern(rows * 40, 2);
  unsigned *a = upload(input), *out = upload(want);
  const struct {
    const char *what;
    int outShift, aShift, n, pitch;
  } cases[] = {{"aligned", 0, 0, 32, 32},
               {"shifted input", 0, 1, 32, 32},
               {"shifted output", 2, 0, 32, 32},
               {"odd pitch", 0, 0, 32, 33},
               {"partial last vector", 0, 0, 30, 32}};
  for (const auto &c : cases) {
    scaleRows<<<2, 64>>>(out + c.outShift, a + c.aShift, c.n, c.pitch);
    for (int i = 0; i < rows; ++i)
      for (int k = 0; k < c.n; ++k)
        want[c.outShift + i * c.pitch + k] +=
            3 * input[c.aShift + i * c.pitch + k];
    expect(c.what, out, want);
  }
  CHECK(cudaFree(a));
  CHECK(cudaFree(out));
  return pass();
}
