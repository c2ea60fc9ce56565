// Two files of one name, each compiled in its own folder as a recursive make
// does, keep their variants of a template apart in the device link.
// RUN: rm -rf %t && mkdir -p %t/a %t/b && cp %s %t/a/k.cu && cp %s %t/b/k.cu
// RUN: cd %t/a && cudaclang -arch=sm_90 -dc k.cu --keep
// RUN: cd %t/b && cudaclang -arch=sm_90 -dc k.cu
// RUN: cd %t && FileCheck %s < a/k.ptx
// RUN: cudaclang -arch=sm_90 -dlink a/k.o b/k.o
// CHECK: .entry _Z7product{{.*}}$

template <class T>
__global__ void product(int n, const T *a, const T *b, T *c) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) {
    T sum = 0;
    for (int k = 0; k < n; k++)
      sum += a[i * n + k] * b[k * n + j];
    c[i * n + j] = sum;
  }
}

void multiply(float *a, float *b, float *c) {
  product<<<dim3(64, 64), dim3(16, 16)>>>(1024, a, b, c);
}
