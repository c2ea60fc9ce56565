// A matrix product that accumulates in memory.
#include "example.h"

__global__ void multiplyAdd(int rows, int inner, int cols, const float *a,
                            const float *b, float *c) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < rows && j < cols)
    for (int k = 0; k < inner; k++)
      c[i * cols + j] += a[i * inner + k] * b[k * cols + j];
}

void run(int rows, int inner, int cols) {
  Array<float> a = uniform<float>(rows * inner, -1, 1);
  Array<float> b = uniform<float>(inner * cols, -1, 1), c(rows * cols);
  dim3 block(32, 8), grid(blocks(cols, 32), blocks(rows, 8));
  measure([&] {
    c.zero();
    multiplyAdd<<<grid, block>>>(rows, inner, cols, a.data(), b.data(),
                                 c.data());
  });
  check(c, 1e-4, [&](size_t i) {
    double sum = 0;
    for (int k = 0; k < inner; k++)
      sum += a[i / cols * inner + k] * b[k * cols + i % cols];
    return sum;
  });
}

int main() {
  run(53, 77, 61);
  run(384, 384, 384);
  run(1111, 1301, 1409);
  run(1536, 1024, 1536);
  return pass();
}
