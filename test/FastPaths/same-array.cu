// Several accesses to one array.
// RUN: cudaclang -arch=sm_90 -ptx %s -o %t.ptx --explain 2>&1 | FileCheck %s
// RUN: cudaclang-run %s --compare --device cpu

// CHECK-LABEL: kernel recurrence
// CHECK:       done: loop runs
__global__ void recurrence(float *x, int n) {
  float *row = x + threadIdx.x * n;
  for (int i = 3; i < n; ++i)
    row[i] += row[i - 1] * row[i - 3];
}

// CHECK-LABEL: kernel downColumns
// CHECK:       done: loop runs
__global__ void downColumns(float *x, int n, int pitch) {
  for (int i = 2; i < n; ++i)
    x[i * pitch + threadIdx.x] += x[(i - 2) * pitch + threadIdx.x];
}

// CHECK-LABEL: kernel lagged
// CHECK:       done: loop runs {{.*}} once each thread has checked
__global__ void lagged(float *x, int n, int lag) {
  for (int i = 0; i < n; ++i)
    x[i + lag] = 2 * x[i];
}

// CHECK-LABEL: kernel rowAgainstColumn
// CHECK:       done: loop runs {{.*}} once each thread has checked
__global__ void rowAgainstColumn(float *a, int n, int row, int column) {
  for (int k = 0; k < n; ++k)
    a[row * 100 + k] -= a[k * 100 + column];
}

// LAUNCH: grid: 1
// LAUNCH: block: 1
// LAUNCH: buffers:
// LAUNCH:   x: {type: float32, shape: 10000, random: [-0.5, 0.5]}
// LAUNCH: launches:
// LAUNCH:   - {name: even, kernel: recurrence, block: 8, args: [x, 100]}
// LAUNCH:   - {name: odd, kernel: recurrence, block: 8, args: [x+1, 99]}
// LAUNCH:   - {name: columns, kernel: downColumns, block: 8, args: [x, 99, 9]}
// LAUNCH:   - {name: one-row, kernel: downColumns, args: [x, 99, 0]}
// LAUNCH:   - {name: far, kernel: lagged, args: [x, 100, 100], path: fast}
// LAUNCH:   - {name: near, kernel: lagged, args: [x, 100, 4], path: original}
// LAUNCH:   - {name: below, kernel: rowAgainstColumn, args: [x, 80, 90, 5], path: fast}
// LAUNCH:   - {name: crossing, kernel: rowAgainstColumn, args: [x, 80, 7, 5], path: original}
