// Bounds and indices that come from memory are checked by each thread, and a
// batch that would read the sum hands over to the original loop.
// RUN: cudaclang -arch=sm_90 -ptx %s -o %t.ptx --explain 2>&1 | FileCheck %s
// RUN: cudaclang-run %s --compare --device cpu
// RUN: not cudaclang-run %s --compare --device cpu --force-guards --launch values-overlap

// CHECK: done: loop runs {{[0-9]+}} iterations at a time{{.*}}once each thread has checked
__global__ void spmv(int rows, const int *start, const int *column,
                     const float *value, const float *x, float *y) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r < rows)
    for (int j = start[r]; j < start[r + 1]; j++)
      y[r] += value[j] * x[column[j]];
}

// LAUNCH: grid: 32
// LAUNCH: block: 2
// LAUNCH: buffers:
// LAUNCH:   start: {type: int32, values: [0, 200, 200, 203, 290, 400]}
// LAUNCH:   column: {type: int32, shape: 400, ramp: [0, 1]}
// LAUNCH:   value: {type: float32, shape: 400, random: [-1, 1]}
// LAUNCH:   x: {type: float32, shape: 400, random: [-1, 1]}
// LAUNCH:   y: {type: float32, shape: 5}
// LAUNCH: launches:
// LAUNCH:   - {name: apart, args: [5, start, column, value, x, y], path: fast}
// LAUNCH:   - {name: midway, args: [1, start, column, value, x, x+101]}
// LAUNCH:   - {name: values-overlap, args: [1, start, column, value, x, value+37]}
