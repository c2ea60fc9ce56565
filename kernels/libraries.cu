// A kernel of our own between a cuBLAS call and a Thrust reduction. Link with
// -lcublas.
#include "example.h"
#include <cublas_v2.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

__global__ void square(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= x[i];
}

void require(cublasStatus_t status) {
  require(status == CUBLAS_STATUS_SUCCESS ? cudaSuccess : cudaErrorUnknown);
}

// The squared distance between two vectors.
void run(cublasHandle_t blas, int n) {
  Array<float> x = uniform<float>(n, -1, 1), y = uniform<float>(n, -1, 1);
  Array<float> work(n);
  float minusOne = -1, distance = 0;
  measure([&] {
    work.copyFrom(y);
    require(cublasSaxpy(blas, n, &minusOne, x.data(), 1, work.data(), 1));
    square<<<blocks(n, 256), 256>>>(work.data(), n);
    distance = thrust::reduce(thrust::device, work.data(), work.data() + n);
  });
  Array<float> result = std::vector{distance};
  check(result, 1e-4, [&](size_t) {
    double sum = 0;
    for (int i = 0; i < n; i++)
      sum += (y[i] - x[i]) * (y[i] - x[i]);
    return sum;
  });
}

int main() {
  cublasHandle_t blas;
  require(cublasCreate(&blas));
  for (int n : {1001, 1 << 18, 5000011, 1 << 23})
    run(blas, n);
  require(cublasDestroy(blas));
  return pass();
}
