// One stub serves every architecture, so it chooses only among variants on which
// they all agree. PTX alone has no stub, and so no variants.
// RUN: cudaclang -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90 -c %s -o %t.o
// RUN: llvm-nm %t.o | FileCheck %s --implicit-check-not='differs$plan'
// RUN: cudaclang -arch=sm_90 -ptx %s -o - | not grep -F '$tile'
// RUN: cudaclang -arch=sm_90 --fast-paths=kernel -c %s -o %t.o
// RUN: llvm-nm %t.o | not grep __cudaclang_launch

// CHECK: agrees$plan
extern "C" __global__ void agrees(float *y, const float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = x[i];
}

extern "C" __global__ void differs(float *y, const float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#if __CUDA_ARCH__ >= 900
  y[i] = x[i + 4];
#else
  y[i] = x[i];
#endif
}
