// Each fault names its kernel, line, block, thread, argument and offset.
//
// RUN: not %run %s 2>&1 | FileCheck %s
// RUN: not %run %s --launch null --no-checks 2>&1 | FileCheck %s --check-prefix=WILD

// clang-format off
// WILD: kernel 'copy': block (0, 0, 0), thread (0, 0, 0): illegal memory access

// LAUNCH: grid: 2
// LAUNCH: block: 8
// LAUNCH: buffers: {a: {type: float32, shape: 64}, b: {type: float32, shape: 13}}
// LAUNCH: launches:

// LAUNCH: - {kernel: copy, args: [a, b, 0]}
// LAUNCH: - {kernel: copy, args: [a, a+32, -1]}
// LAUNCH: - {kernel: copy, args: ['a[:10]', 'a[10:]', 0]}
// LAUNCH: - {kernel: copy, args: [null, a, 0], name: 'null'}
// CHECK: kernel 'copy': {{.*}}faults.cu:[[#@LINE+6]]:{{[0-9]+}}: block (1, 0, 0), thread (5, 0, 0): out-of-bounds write of 4 bytes at byte offset 52 of argument 1 (to), which may reach [0, 52)
// CHECK: out-of-bounds read of 4 bytes at byte offset -4 of argument 0 (from)
// CHECK: thread (2, 0, 0): out-of-bounds read of 4 bytes at byte offset 40 of argument 0 (from), which may reach [0, 40)
// CHECK: out-of-bounds read of 4 bytes at address 0x0, where the generic address space has no object
__global__ void copy(const float *from, float *to, int shift) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = from[i + shift];
}

// Landing in another buffer is no excuse, even through a struct and a call.
// LAUNCH: - {kernel: stray, args: [[a], b]}
// CHECK: kernel 'stray': {{.*}} out-of-bounds write {{.*}} of argument 0 (v.data)
struct View {
  float *data;
};
__device__ __noinline__ void poke(float *p, long i) { p[i] = 1; }
__global__ void stray(View v, float *other) { poke(v.data, other - v.data); }

// LAUNCH: - {kernel: wide, args: [a+1, a+32, 0], grid: 1}
// LAUNCH: - {kernel: wide, args: [b, a, 3], grid: 1}
// CHECK: misaligned read of 16 bytes at byte offset 0 of argument 0 (from), which needs an address that is a multiple of 16
// CHECK: out-of-bounds read of 16 bytes at byte offset 48 of argument 0 (from)
__global__ void wide(const float4 *from, float4 *to, int i) {
  to[threadIdx.x] = from[i];
}

// LAUNCH: - {kernel: scratch, args: [a, 1, 0, 0], shared: 32}
// LAUNCH: - {kernel: scratch, args: [a, 0, 0, 0], shared: 28}
// LAUNCH: - {kernel: scratch, args: [a, 0, 4, 0], shared: 32}
// LAUNCH: - {kernel: scratch, args: [a, 0, 0, 2], shared: 32}
// CHECK: thread (7, 0, 0): out-of-bounds write of 4 bytes at byte offset 32 of shared variable 'tile'
// CHECK: out-of-bounds write of 4 bytes at byte offset 28 of shared variable 'more', which may reach [0, 28)
// CHECK: out-of-bounds read of 4 bytes at byte offset 16 of local variable 'own'
// CHECK: out-of-bounds read of 4 bytes at byte offset 8 of constant variable 'table'
__constant__ float table[2];
__global__ void scratch(float *out, int s, int l, int c) {
  __shared__ float tile[8];
  extern __shared__ float more[];
  float own[4] = {out[60], out[61], out[62], out[63]};
  tile[threadIdx.x + s] = more[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[7 - threadIdx.x] + more[0] + own[l] + table[c];
}

// Overlap is legal until something in it is written.
// LAUNCH: - {kernel: add, args: [a, a, a+16], name: legal}
// LAUNCH: - {kernel: add, args: [a, a+32, a+15]}
// CHECK: PASS add [legal]
// CHECK: faults.cu:[[#@LINE+3]]:{{.*}} broken __restrict__ promise: read of 4 bytes at byte offset 60 of argument 0 (x), which argument 2 (z) reaches too, and which is written
__global__ void add(const float *__restrict__ x, const float *__restrict__ y, float *__restrict__ z) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  z[i] = x[i] + y[i];
}

// LAUNCH: - {kernel: cached, args: [a, a+8], name: apart}
// LAUNCH: - {kernel: cached, args: [a, a]}
// CHECK: PASS cached [apart]
// CHECK: write of 4 bytes at byte offset 0 of argument 1 (to), which this launch reads with ld.global.nc
__global__ void cached(const float *from, float *to) {
  to[threadIdx.x] = __ldg(from + threadIdx.x) + 1;
}

// LAUNCH: - {kernel: stop, args: [a, 0]}
// LAUNCH: - {kernel: stop, args: [a, 1]}
// LAUNCH: - {kernel: stop, args: [a, 2]}
// CHECK: integer division by zero
// CHECK: assertion failed: n != 1
// CHECK: the kernel trapped
// CHECK-NEXT: before that, the kernel printed:
// CHECK-NEXT: about to trap
#include <cassert>
#include <cstdio>
__global__ void stop(float *out, int n) {
  assert(n != 1);
  if (n == 2) {
    printf("about to trap\n");
    __trap();
  }
  out[0] = 7 / n;
}

// LAUNCH: - {kernel: deep, args: [a]}
// CHECK: stack overflow
__device__ __noinline__ float descend(float *p) { return *p == 0 ? descend(p) * 2 + 1 : 1; }
__global__ void deep(float *p) { p[1] = descend(p); }
