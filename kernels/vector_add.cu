// Grid-stride vector addition, with and without __restrict__.
#include "example.h"

__global__ void add(const float *a, const float *b, float *c, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += gridDim.x * blockDim.x)
    c[i] = a[i] + b[i];
}

__global__ void addRestrict(const float *__restrict__ a,
                            const float *__restrict__ b, float *__restrict__ c,
                            int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += gridDim.x * blockDim.x)
    c[i] = a[i] + b[i];
}

void run(int n) {
  Array<float> a = uniform<float>(n, -1, 1), b = uniform<float>(n, -1, 1);
  Array<float> sum(n), restricted(n), twice(n), inPlace(n);
  int grid = std::min(blocks(n, 256), 1024);
  measure([&] {
    add<<<grid, 256>>>(a.data(), b.data(), sum.data(), n);
    addRestrict<<<grid, 256>>>(a.data(), b.data(), restricted.data(), n);
    addRestrict<<<grid, 256>>>(a.data(), a.data(), twice.data(), n);
    inPlace.copyFrom(a);
    add<<<grid, 256>>>(inPlace.data(), b.data(), inPlace.data(), n);
  });
  for (Array<float> *result : {&sum, &restricted, &inPlace})
    check(*result, 0, [&](size_t i) { return a[i] + b[i]; });
  check(twice, 0, [&](size_t i) { return 2 * a[i]; });
}

int main() {
  for (int n : {1001, 1 << 18, 5000011, 1 << 23})
    run(n);
  return pass();
}
