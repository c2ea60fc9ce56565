// RUN: cudaclang -arch=sm_90 -ptx --fast-paths=off %s -o - | FileCheck %s
// RUN: cudaclang-run %s --compare --device cpu

// clang-format off
// LAUNCH: grid: 1
// LAUNCH: block: 5
// LAUNCH: buffers:
// LAUNCH:   x: {type: uint64, values: [0, 1, 6, 255, 1099511627777]}
// LAUNCH: args: [x]
// LAUNCH: launches:
// LAUNCH:   - {name: while, kernel: count, expect: {x: {values: [0, 1, 2, 8, 2]}}}
// LAUNCH:   - {name: do, kernel: at_least_once, expect: {x: {values: [3, 3, 6, 24, 3]}}}
// LAUNCH:   - {name: used, kernel: visits_bits}
// clang-format on

// CHECK-LABEL: .entry count
// CHECK:       popc.b64
// CHECK-NOT:   bra
// CHECK:       ret;
extern "C" __global__ void count(unsigned long *x) {
  int bits = 0;
  for (unsigned long rest = x[threadIdx.x]; rest; rest &= rest - 1)
    ++bits;
  x[threadIdx.x] = bits;
}

// CHECK-LABEL: .entry at_least_once
// CHECK:       popc.b32
extern "C" __global__ void at_least_once(unsigned long *x) {
  unsigned rest = x[threadIdx.x], score = 0;
  do
    score += 3;
  while (rest &= rest - 1);
  x[threadIdx.x] = score;
}

// CHECK-LABEL: .entry visits_bits
// CHECK-NOT:   popc
// CHECK:       ret;
extern "C" __global__ void visits_bits(unsigned long *x) {
  unsigned sum = 0;
  for (unsigned rest = x[threadIdx.x]; rest; rest &= rest - 1)
    sum += rest;
  x[threadIdx.x] = sum;
}
