// Code that no variant may take, or that must at least compile.
// RUN: cudaclang -arch=sm_90 -c %s -o %t.o --explain 2>&1 | FileCheck %s

// A thread that only traps still has to run.
// CHECK-LABEL: kernel traps
// CHECK:       declined: threads not regrouped: it may trap
__global__ void traps(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    __trap();
  out[i] = in[i];
}

// Interleaving two threads would mix up their carries.
// CHECK-LABEL: kernel carries
// CHECK-NOT:   launch variant $
// CHECK:       declined: no fast path: it contains inline assembly
__global__ void carries(unsigned *low, unsigned *high) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned a = low[i], b = high[i];
  asm("add.cc.u32 %0, %0, 1;" : "+r"(a));
  asm("addc.u32 %0, %0, 0;" : "+r"(b));
  low[i] = a, high[i] = b;
}

// CHECK-LABEL: kernel irreducible
// CHECK-NOT:   $tile
__global__ void irreducible(float *out, const float *a, const int *odd, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, j = 0;
  float sum = 0;
  if (odd[i] & 1)
    goto multiply;
add:
  sum += a[i + j++];
multiply:
  sum *= a[j++];
  if (j < n)
    goto add;
  out[i] = sum;
}

// CHECK-LABEL: kernel wide
// CHECK-NOT:   rows and columns
__global__ void wide(float *out, const float *a, long m, long n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __int128 width = __int128(m) * n * n;
  out[i] = a[long(i / width)] + long(i % width);
}
