// Each way that a launch file can give a value.
//
// RUN: rm -rf %t && %run %s --compare --out %t | FileCheck %s
// RUN: ls %t/struct %t/tables | FileCheck %s --check-prefix=FILES
// RUN: %run %s --launch slices | FileCheck %s --check-prefix=ONE

// CHECK-COUNT-7: PASS {{.*}}; same bits as unoptimised; as expected
// FILES: arg0.elements.npy
// FILES: arg1.npy
// FILES: calls.npy
// ONE-NOT: PASS
// ONE: PASS shift<int> [slices]
// ONE-NOT: PASS

// clang-format off
// LAUNCH: grid: 1
// LAUNCH: block: 4
// LAUNCH: buffers:
// LAUNCH:   a: {type: int32, shape: 8, ramp: [10, 1]}
// LAUNCH:   b: {type: int32, shape: 4, fill: -1}
// LAUNCH: launches:

struct Matrix {
  char tag;
  int *elements;
  int shape[2];
};

// LAUNCH: - name: struct
// LAUNCH:   kernel: column
// LAUNCH:   args: {m: {tag: 1, elements: a, shape: [4, 2]}, out: b}
// LAUNCH:   expect: {b: {values: [11, 13, 15, 17]}}
__global__ void column(Matrix m, int *out) {
  out[threadIdx.x] = m.elements[threadIdx.x * m.shape[1] + m.tag];
}

// LAUNCH: - name: slices
// LAUNCH:   kernel: shift<int>
// LAUNCH:   args: ['a[4:8]', 'a[:4]', null]
// LAUNCH:   expect: {a: {values: [14, 15, 16, 17]}}
// LAUNCH: - name: offsets
// LAUNCH:   kernel: shift
// LAUNCH:   args: [a+2, b, a-1]
// LAUNCH:   expect: {b: {values: [22, 24, 26, 28]}}
template <class T> __global__ void shift(const T *from, T *to, const T *oneBased) {
  to[threadIdx.x] = from[threadIdx.x] + (oneBased ? oneBased[threadIdx.x + 1] : 0);
}
template __global__ void shift(const int *, int *, const int *);

__constant__ int weights[4] = {1, 1, 1, 1};
__constant__ const int *source;
__device__ int calls = 5;
__device__ const int *lastWeight = &weights[3];

// A launch finds the variables as they were at first.
// LAUNCH: - name: tables
// LAUNCH:   kernel: weigh
// LAUNCH:   args: [b]
// LAUNCH:   globals: {weights: [1, 2, 3], source: a+4}
// LAUNCH:   expect: {b: {values: [14, 30, 48, 0]}, calls: {values: 9}}
// LAUNCH: - name: defaults
// LAUNCH:   kernel: weigh
// LAUNCH:   args: [b]
// LAUNCH:   globals: {source: a}
// LAUNCH:   expect: {b: {ramp: [11, 1]}, calls: {values: 9}}
__global__ void weigh(int *out) {
  out[threadIdx.x] = weights[threadIdx.x] * source[threadIdx.x] + *lastWeight;
  atomicAdd(&calls, 1);
}

struct Rows {
  int count;
  int **rows;
  double scale;
};

// LAUNCH: - name: deep
// LAUNCH:   kernel: gather
// LAUNCH:   buffers:
// LAUNCH:     list: {type: pointer, values: [a+1, b]}
// LAUNCH:     object: {record: [int32 2, list, float64 0.1]}
// LAUNCH:     out: {type: float64, shape: 4}
// LAUNCH:   args: [object, out]
// LAUNCH:   expect: {out: {ramp: [1, 0.1], rtol: 1e-12}}
__global__ void gather(const Rows *r, double *out) {
  int sum = 0;
  for (int row = 0; row < r->count; ++row)
    sum += r->rows[row][threadIdx.x];
  out[threadIdx.x] = sum * r->scale;
}

// LAUNCH: - name: dynamic
// LAUNCH:   kernel: reverse
// LAUNCH:   shared: 16
// LAUNCH:   args: [a]
// LAUNCH:   expect: {a: {values: [13, 12, 11, 10, 14, 15, 16, 17]}}
__global__ void reverse(int *data) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}
