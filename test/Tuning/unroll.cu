// RUN: cudaclang -arch=sm_90 -ptx --fast-paths=off %s -o - | FileCheck %s
// RUN: cudaclang-run %s --compare --device cpu --fast-paths=off

// clang-format off
// LAUNCH: grid: 1
// LAUNCH: block: 4
// LAUNCH: buffers:
// LAUNCH:   in: {type: int32, shape: 512, random: [0, 100]}
// LAUNCH:   out: {type: int32, shape: 4}
// LAUNCH: launches:
// LAUNCH:   - {name: array, kernel: in_registers, args: [in, out]}
// LAUNCH:   - {name: short, kernel: two_steps, args: [in, out, 2]}
// LAUNCH:   - {name: long, kernel: two_steps, args: [in, out, 45]}
// LAUNCH:   - {name: odd-count, kernel: constant_count, args: [in, out]}
// LAUNCH:   - {name: barrier, kernel: with_barrier, args: [in, out, 7]}
// clang-format on

// The inner bound and the subscripts are known once the outer loop is gone.
// CHECK-LABEL: .entry in_registers
// CHECK-NOT:   .local
// CHECK:       ret;
extern "C" __global__ void in_registers(const int *in, int *out) {
  int t[40];
  for (int i = 0; i < 40; ++i)
    t[i] = in[i * 3 + threadIdx.x];
  for (int i = 1; i < 40; ++i)
    for (int j = 0; j < i; ++j)
      t[i] = t[i] * t[j] + j;
  out[threadIdx.x] = t[39];
}

// CHECK-LABEL: .entry kept_rolled
// CHECK:       .local
extern "C" __global__ void kept_rolled(const int *in, int *out) {
  int t[40];
#pragma unroll 1
  for (int i = 0; i < 40; ++i)
    t[i] = in[i * 3 + threadIdx.x];
  out[threadIdx.x] = t[3] + t[39];
}

// Sixteen at a time, then four, two and one.
// CHECK-LABEL:    .entry two_steps
// CHECK-COUNT-23: ld.global
// CHECK-NOT:      ld.global
// CHECK:          ret;
extern "C" __global__ void two_steps(const int *in, int *out, int n) {
  unsigned sum = 0;
  for (int i = 0; i < n + int(threadIdx.x); ++i)
    sum = sum * 3 + in[i];
  out[threadIdx.x] = sum;
}

// CHECK-LABEL: .entry with_barrier
// CHECK:       bar.sync
// CHECK-NOT:   bar.sync
// CHECK:       ret;
extern "C" __global__ void with_barrier(const int *in, int *out, int n) {
  for (int i = 0; i < n; ++i) {
    out[(threadIdx.x + i) % 4] += in[i];
    __syncthreads();
  }
}

// CHECK-LABEL: .entry grid_stride
// CHECK-NOT:   div.
// CHECK:       ret;
extern "C" __global__ void grid_stride(const int *in, int *out, int n) {
  int stride = gridDim.x * blockDim.x;
  for (int i = threadIdx.x; i < n; i += stride)
    out[i] = in[i];
}

// Each word becomes an operand at a fixed address.
// CHECK-LABEL: .entry from_constants
// CHECK-NOT:   bra
// CHECK:       [table+2044]
// CHECK:       ret;
__constant__ int table[512];
extern "C" __global__ void from_constants(int *out) {
  unsigned hash = threadIdx.x;
  for (int i = 0; i < 512; ++i)
    hash = hash * 31 + table[i];
  out[threadIdx.x] = hash;
}

// Too long to unroll away, and with no factor to unroll by.
// CHECK-LABEL: .entry constant_count
// CHECK:       bra
extern "C" __global__ void constant_count(const int *in, int *out) {
  unsigned sum = 0;
  for (int i = 0; i < 499; ++i)
    sum = sum * 3 + in[i + threadIdx.x];
  out[threadIdx.x] = sum;
}
