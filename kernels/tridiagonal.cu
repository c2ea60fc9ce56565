// The Thomas algorithm on many tridiagonal systems, stored interleaved.
#include "example.h"

struct Systems {
  const double *lower, *diagonal, *upper, *rhs;
  int count, size;
};

__global__ void thomas(Systems in, double *scratch, double *x) {
  int s = blockIdx.x * blockDim.x + threadIdx.x, m = in.count;
  if (s >= m)
    return;
  scratch[s] = in.upper[s] / in.diagonal[s];
  x[s] = in.rhs[s] / in.diagonal[s];
  for (int i = 1; i < in.size; i++) {
    int at = i * m + s;
    double pivot = in.diagonal[at] - in.lower[at] * scratch[at - m];
    scratch[at] = in.upper[at] / pivot;
    x[at] = (in.rhs[at] - in.lower[at] * x[at - m]) / pivot;
  }
  for (int i = in.size - 2; i >= 0; i--)
    x[i * m + s] -= scratch[i * m + s] * x[(i + 1) * m + s];
}

void run(int count, int size) {
  int n = count * size;
  Array<double> lower = uniform<double>(n, -1, 1),
                upper = uniform<double>(n, -1, 1);
  Array<double> diagonal = uniform<double>(n, 3, 4), scratch(n), x(n);
  std::vector<double> solution = uniform<double>(n, -1, 1), product(n);
  for (int i = 0; i < n; i++)
    product[i] = diagonal[i] * solution[i] +
                 (i >= count ? lower[i] * solution[i - count] : 0) +
                 (i + count < n ? upper[i] * solution[i + count] : 0);
  Array<double> rhs = product;
  Systems in = {lower.data(), diagonal.data(), upper.data(),
                rhs.data(),   count,           size};
  measure([&] {
    thomas<<<blocks(count, 128), 128>>>(in, scratch.data(), x.data());
  });
  check(x, 1e-12, [&](size_t i) { return solution[i]; });
}

int main() {
  run(65, 33);
  run(512, 512);
  run(20001, 101);
  run(8192, 256);
  return pass();
}
