// Hazard: an argument aliases a device variable or a pointer loaded from
// memory.
#include "check.h"

constexpr int rows = 128, n = 32;
__device__ unsigned matrix[rows * n];
__constant__ const unsigned *source;

__device__ void foldRow(unsigned *out, const unsigned *a) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < n; ++k)
    out[i * n + n / 2] += a[i * n + k] * (k + 1);
}

__global__ void fromSymbol(unsigned *out) { foldRow(out, matrix); }
__global__ void fromConstant(unsigned *out) { foldRow(out, source); }
__global__ void fromTable(unsigned *out, unsigned *const *table) {
  foldRow(out, table[0]);
}

int main() {
  Words want = pattern(rows * n, 1);
  unsigned *data, **table;
  CHECK(cudaGetSymbolAddress((void **)&data, matrix));
  put(data, want);
  CHECK(cudaMemcpyToSymbol(source, &data, sizeof data));
  CHECK(cudaMalloc((void **)&table, sizeof data));
  CHECK(cudaMemcpy(table, &data, sizeof data, cudaMemcpyHostToDevice));

  fromSymbol<<<2, 64>>>(data);
  foldOnHost(want.data(), want.data(), rows, n);
  expect("device variable", data, want);

  fromConstant<<<2, 64>>>(data);
  foldOnHost(want.data(), want.data(), rows, n);
  expect("constant pointer", data, want);

  fromTable<<<2, 64>>>(data, table);
  foldOnHost(want.data(), want.data(), rows, n);
  expect("pointer table", data, want);
  CHECK(cudaFree(table));
  return pass();
}
