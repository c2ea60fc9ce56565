// A matrix-vector product: a row for each thread, accumulated in memory.
#include "example.h"

__global__ void matvec(int rows, int cols, const float *a, const float *x,
                       float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows) {
    y[i] = 0;
    for (int j = 0; j < cols; j++)
      y[i] += a[i * cols + j] * x[j];
  }
}

void run(int rows, int cols) {
  Array<float> a = uniform<float>(rows * cols, -1, 1);
  Array<float> x = uniform<float>(cols, -1, 1), y(rows);
  measure([&] {
    matvec<<<blocks(rows, 256), 256>>>(rows, cols, a.data(), x.data(),
                                       y.data());
  });
  check(y, 1e-3, [&](size_t i) {
    double sum = 0;
    for (int j = 0; j < cols; j++)
      sum += a[i * cols + j] * x[j];
    return sum;
  });
}

int main() {
  run(99, 77);
  run(1024, 1024);
  run(5001, 3001);
  run(32768, 512);
  return pass();
}
