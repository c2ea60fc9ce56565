// Register tiles whose operands come through shared memory.
// RUN: cudaclang -arch=sm_90 -c %s -o %t.o --explain 2>&1 | FileCheck %s
// RUN: cudaclang-run %s --compare --device cpu

// CHECK-LABEL: kernel multiply
// CHECK:       done: launch variant $tile4x4: one thread does the work of 4 by 4, with operands staged
__global__ void multiply(float *c, const float *a, const float *b, int rows,
                         int inner, int cols) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < rows && j < cols) {
    c[i * cols + j] *= 0.5f;
    for (int k = 0; k < inner; k++)
      c[i * cols + j] += a[i * inner + k] * b[k * cols + j];
  }
}

// One thread a row: the loop over columns becomes the other axis.
// CHECK-LABEL: kernel distances
// CHECK-DAG:   done: launch variant $tile4x4
// CHECK-DAG:   each iteration of this loop is a thread's work
__global__ void distances(double *table, const double *points, int n,
                          int dims) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int d = 0; d < dims; d++)
        sum += fabs(points[i * dims + d] - points[j * dims + d]);
      table[i * n + j] = sum;
    }
}

// LAUNCH: kernel: multiply
// LAUNCH: grid: [5, 5]
// LAUNCH: block: [16, 8]
// LAUNCH: buffers:
// LAUNCH:   a: {type: float32, shape: 4000, random: [-1, 1]}
// LAUNCH:   b: {type: float32, shape: 4000, random: [-1, 1]}
// LAUNCH:   c: {type: float32, shape: 4000, random: [-1, 1]}
// LAUNCH: launches:
// LAUNCH:   - {name: whole, args: [c, a, b, 32, 32, 64], variants: [tile4x4]}
// LAUNCH:   - {name: ragged, args: [c+1, a+3, b+2, 37, 21, 71], variants: [tile4x4]}
// LAUNCH:   - {name: grid-too-small, args: [c, a, b, 42, 5, 90], variants: [tile4x4]}
// LAUNCH:   - {name: all-rim, args: [c, a, b, 3, 40, 2], variants: [tile4x4]}
// LAUNCH:   - {name: overlap, args: [c, c, b, 1, 40, 1], variants: []}
// LAUNCH:   - name: table
// LAUNCH:     kernel: distances
// LAUNCH:     grid: 2
// LAUNCH:     block: 32
// LAUNCH:     args: [{type: float64, shape: 1521}, {type: float64, shape: 741, random: [0, 1]}, 39, 19]
// LAUNCH:     variants: [tile4x4]
