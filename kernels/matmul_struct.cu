// A naive matrix product on matrices passed by value.
#include "example.h"

struct Matrix {
  int width;
  int height;
  float *elements;
};

__global__ void multiply(Matrix a, Matrix b, Matrix c) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= c.height || col >= c.width)
    return;
  float sum = 0;
  for (int k = 0; k < a.width; ++k)
    sum += a.elements[row * a.width + k] * b.elements[k * b.width + col];
  c.elements[row * c.width + col] = sum;
}

void run(int rows, int inner, int cols) {
  Array<float> a = uniform<float>(rows * inner, -1, 1);
  Array<float> b = uniform<float>(inner * cols, -1, 1), c(rows * cols);
  dim3 block(16, 16), grid(blocks(cols, 16), blocks(rows, 16));
  measure([&] {
    multiply<<<grid, block>>>(Matrix{inner, rows, a.data()},
                              Matrix{cols, inner, b.data()},
                              Matrix{cols, rows, c.data()});
  });
  check(c, 1e-4, [&](size_t i) {
    double sum = 0;
    for (int k = 0; k < inner; ++k)
      sum += a[i / cols * inner + k] * b[k * cols + i % cols];
    return sum;
  });
}

int main() {
  run(67, 45, 71);
  run(512, 512, 512);
  run(1501, 1203, 1777);
  run(2048, 1024, 2048);
  return pass();
}
