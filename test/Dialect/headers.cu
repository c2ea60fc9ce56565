// The toolkit's headers beyond the implicit ones, on the oldest and newest
// architectures, with one default stream for each thread.
//
// RUN: cudaclang -gencode arch=compute_75,code=sm_75 \
// RUN:   -gencode arch=compute_90a,code=sm_90a --default-stream per-thread \
// RUN:   -c %s -o %t.o 2>&1 | count 0
// RUN: llvm-nm %t.o | FileCheck %s

#include <cuComplex.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <math_constants.h>

#if __CUDA_ARCH__ == 900 && __CUDA_ARCH_SPECIFIC__ != 900
#error "sm_90a is not announced"
#endif

__device__ float (*functions[])(float) = {sinf, sqrtf};

__global__ void kernel(float *x, int *whole) {
  __builtin_assume(__isGlobal(x));
  *x = cuCabsf({*x, CUDART_PI_F}) + functions[*whole](modf(x[1], x + 2)) +
       frexp(x[3], whole);
  delete[] new int[*whole];
}

// CHECK: U cudaLaunchKernel_ptsz
void launch() { kernel<<<1, 1>>>(nullptr, nullptr); }
