// Threads are regrouped only if none can meet another in memory.
// RUN: cudaclang -arch=sm_90 -c %s -o %t.o --explain 2>&1 | FileCheck %s
// RUN: cudaclang-run %s --compare --device cpu

// The row and column that it reads lie outside the block that it writes.
// CHECK-LABEL: kernel eliminate
// CHECK:       done: launch variant $tile
__global__ void eliminate(float *a, int n, int k) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i > k && j > k && i < n && j < n)
    a[i * n + j] -= a[i * n + k] * a[k * n + j];
}

// The two triangles meet only on the diagonal, within one iteration.
// CHECK-LABEL: kernel symmetric
// CHECK:       each iteration of this loop is a thread's work
__global__ void symmetric(float *m, const float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int j = i; j < n; ++j)
      m[j * n + i] = m[i * n + j] = v[i] * v[j];
}

// Its threads are independent, but its iterations are not.
// CHECK-LABEL: kernel running
// CHECK-NOT:   each iteration
// CHECK:       done: launch variant $deep
// CHECK-NOT:   each iteration
__global__ void running(float *x, int rows, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows)
    for (int j = 2; j < n; ++j)
      x[i * n + j] += x[i * n + j - 2];
}

// CHECK-LABEL: kernel pairs
// CHECK:       declined: threads not regrouped: two threads may store to one address of 'out'
__global__ void pairs(float *out, const float *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i / 2] = in[i / 2];
}

// CHECK-LABEL: kernel shifts
// CHECK:       declined: threads not regrouped: one thread may touch what another stores in 'x'
__global__ void shifts(float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = x[i + 1];
}

// CHECK-LABEL: kernel permutes
// CHECK:       declined: threads not regrouped: it stores to addresses that its arguments do not bound
__global__ void permutes(float *out, const int *to) {
  out[to[blockIdx.x * blockDim.x + threadIdx.x]] = 1;
}

// CHECK-LABEL: kernel votes
// CHECK:       declined: threads not regrouped: it contains a warp operation
__global__ void votes(unsigned *out, const int *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = __ballot_sync(~0u, in[i]);
}

// LAUNCH: grid: 2
// LAUNCH: block: 32
// LAUNCH: buffers:
// LAUNCH:   a: {type: float32, shape: 8000, random: [-1, 1]}
// LAUNCH:   v: {type: float32, shape: 64, random: [-1, 1]}
// LAUNCH: launches:
// LAUNCH:   - {name: lu, kernel: eliminate, grid: [2, 6], block: [32, 8], args: [a, 43, 5], variants: [tile1x4]}
// LAUNCH:   - {name: mirror, kernel: symmetric, args: [a, v, 43], variants: [tile1x4]}
// LAUNCH:   - {name: rows, kernel: running, args: [a, 43, 171], variants: [deep]}
