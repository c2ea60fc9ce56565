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

// The stack carries a value from one iteration to the next.
// CHECK-LABEL: kernel remembers
// CHECK-NOT:   each iteration of this loop
__global__ void remembers(float *out, int n, int m, int k) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, last[512] = {};
  if (i < n)
    for (int j = 0; j < m; j++) {
      out[i * m + j] = last[k];
      __builtin_memset(last, j, sizeof last);
    }
}

// Each round doubles the paths back to the thread's index.
// CHECK-LABEL: kernel chained
__global__ void chained(float *out, const float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, p = i, q = i + 1;
  float sum = 0;
#pragma unroll
  for (int round = 0; round < 40; ++round) {
    int difference = max(p - q, -n);
    p = min(p + q, n), q = difference;
    sum += a[p];
  }
  out[i] = sum;
}
