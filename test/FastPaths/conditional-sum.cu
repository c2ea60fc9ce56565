// Promotion adds no access on a path that had none.
// RUN: cudaclang -arch=sm_90 -ptx %s -o %t.ptx --explain 2>&1 | FileCheck %s
// RUN: cudaclang-run %s --compare --device cpu

// CHECK: done: an element of 'total' stays in a register
__global__ void gather(int *total, const int *owner, const int *value, int n) {
  for (int k = 0; k < n; ++k)
    if (owner[k] == threadIdx.x)
      total[threadIdx.x / 8] += value[k];
}

// LAUNCH: grid: 1
// LAUNCH: block: 32
// LAUNCH: buffers:
// LAUNCH:   total: {type: int32, shape: 4, fill: 5}
// LAUNCH:   owner: {type: int32, shape: 100, values: [3, 12, 99, 31]}
// LAUNCH:   nobody: {type: int32, shape: 100, fill: -1}
// LAUNCH:   value: {type: int32, shape: 100, fill: 2}
// LAUNCH: launches:
// LAUNCH:   - name: owned
// LAUNCH:     args: [total, owner, value, 100]
// LAUNCH:     expect: {total: {values: [55, 55, 5, 55]}}
// LAUNCH:     path: fast
// LAUNCH:   - {name: untouched, args: [null, nobody, null, 100]}
