// A Chebyshev series at many points, by Clenshaw's recurrence.
#include "example.h"

__global__ void evaluate(const double *coefficients, int degree,
                         const double *x, double *y, long n) {
  long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  double b1 = 0, b2 = 0;
  for (int k = degree; k >= 1; k--) {
    double b = coefficients[k] + 2 * x[i] * b1 - b2;
    b2 = b1;
    b1 = b;
  }
  y[i] = coefficients[0] + x[i] * b1 - b2;
}

void run(int n, int degree) {
  Array<double> coefficients = uniform<double>(degree + 1, -1, 1);
  Array<double> x = uniform<double>(n, -1, 1), y(n);
  measure([&] {
    evaluate<<<blocks(n, 256), 256>>>(coefficients.data(), degree, x.data(),
                                      y.data(), n);
  });
  check(y, 1e-10, [&](size_t i) {
    double sum = 0, angle = std::acos(x[i]);
    for (int k = 0; k <= degree; k++)
      sum += coefficients[k] * std::cos(k * angle);
    return sum;
  });
}

int main() {
  run(501, 9);
  run(20000, 200);
  run(2000003, 31);
  run(1 << 21, 64);
  return pass();
}
