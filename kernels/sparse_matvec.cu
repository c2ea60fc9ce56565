// A sparse matrix in compressed rows times a vector, a row for each thread.
#include "example.h"

__global__ void spmv(int rows, const int *start, const int *column,
                     const double *value, const double *x, double *y) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r < rows) {
    y[r] = 0;
    for (int j = start[r]; j < start[r + 1]; j++)
      y[r] += value[j] * x[column[j]];
  }
}

void run(int rows, int meanLength) {
  std::vector<int> offsets = {0};
  for (int length : uniform<int>(rows, 0, 2 * meanLength))
    offsets.push_back(offsets.back() + length);
  Array<int> start = offsets, column = uniform<int>(offsets.back(), 0, rows);
  Array<double> value = uniform<double>(offsets.back(), -1, 1);
  Array<double> x = uniform<double>(rows, -1, 1), y(rows);
  measure([&] {
    spmv<<<blocks(rows, 256), 256>>>(rows, start.data(), column.data(),
                                     value.data(), x.data(), y.data());
  });
  check(y, 1e-12, [&](size_t r) {
    double sum = 0;
    for (int j = start[r]; j < start[r + 1]; j++)
      sum += value[j] * x[column[j]];
    return sum;
  });
}

int main() {
  run(501, 5);
  run(8192, 100);
  run(500009, 9);
  run(1 << 17, 48);
  return pass();
}
