// A flat index that is divided into row and column becomes two axes.
// RUN: cudaclang -arch=sm_90 -c %s -o %t.o --explain 2>&1 | FileCheck %s
// RUN: cudaclang-run %s --compare --device cpu

// CHECK-LABEL: kernel product
// CHECK-DAG:   done: launch variant $tile4x4
// CHECK-DAG:   rows and columns are indices of their own
__global__ void product(float *c, const float *a, const float *b, int total,
                        int n, int inner) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < total) {
    float sum = 0;
    for (int k = 0; k < inner; k++)
      sum += a[i / n * inner + k] * b[k * n + i % n];
    c[i] = sum;
  }
}

// CHECK-LABEL: kernel planes
// CHECK:       rows and columns are indices of their own
__global__ void planes(float *out, const float *bias, size_t total, size_t w,
                       size_t h) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < total;
       i += blockDim.x * gridDim.x)
    out[i] += bias[i / w / h] * (i / w % h) + i % w;
}

// CHECK-LABEL: kernel transpose
// CHECK:       done: launch variant $tile4x4v
__global__ void transpose(float *out, const float *in, int w, int h) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < w * h)
    out[i % w * h + i / w] = in[i];
}

// LAUNCH: kernel: product
// LAUNCH: grid: 20
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   a: {type: float32, shape: 2000, random: [-1, 1]}
// LAUNCH:   c: {type: float32, shape: 2000}
// LAUNCH: launches:
// LAUNCH:   - {name: rows, args: [c, a, a, 1147, 37, 19], variants: [tile4x4]}
// LAUNCH:   - {name: part-of-a-row, args: [c, a, a, 1140, 37, 19], variants: []}
// LAUNCH:   - {name: grid-ends-first, args: [c, a, a, 1480, 37, 19], variants: []}
// LAUNCH:   - {name: grid-ends-a-row, args: [c, a, a, 1600, 40, 19], variants: [tile4x4]}
// LAUNCH:   - {name: volume, kernel: planes, grid: 3, args: [c, a, 1800, 20, 9]}
// LAUNCH:   - {name: turned, kernel: transpose, args: [c, a, 36, 28], variants: [tile4x4v, tile1x4]}
