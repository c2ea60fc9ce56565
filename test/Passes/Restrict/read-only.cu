// Which loads become ld.global.nc.

// RUN: %ptx %s && %accesses --count | %lines %s
// RUN: %compare %s

// LAUNCH: grid: 1
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in, 5]
// LAUNCH: launches:
// LAUNCH: - kernel: promised_by_callee
// LAUNCH: - kernel: with_atomics
// LAUNCH: - kernel: output_and_barrier
// LAUNCH: - kernel: there_and_back
// LAUNCH: - kernel: ping_pong
// LAUNCH: - kernel: called_twice
// LAUNCH: - kernel: neighbours
// LAUNCH: - kernel: fenced
// LAUNCH: - kernel: barrier_in_callee

#include "../Inputs/kernel.h"

static __device__ void step(float *__restrict__ to,
                            const float *__restrict__ from) {
  to[T] = from[T] + 1;
}

// CHECK-DAG: {{.*}}apart{{.*}}: ld.global.nc.32*2 st.global.32*2
APART void apart(float *__restrict__ to, const float *__restrict__ from) {
  to[T] = from[T];
  to[T + 64] = from[T + 64];
}
KERNEL(promised_by_callee) { apart(out, in); }

// CHECK-DAG: with_atomics: atom.global.add.32*1 ld.global.nc.32*1
extern "C" __global__ void with_atomics(float *__restrict__ out,
                                        const float *__restrict__ in, int n) {
  atomicAdd((int *)out + (in[T] > 0), n);
}

// CHECK-DAG: output_and_barrier: ld.global.nc.32*1 ld.shared.32*1 st.global.32*1 st.shared.32*1
extern "C" __global__ void output_and_barrier(float *__restrict__ out,
                                              float *in, int n) {
  __shared__ float tile[256];
  stage(tile, in);
  out[T] = tile[T ^ 1];
}

// CHECK-DAG: member: ld.global.nc.32*1 ld.shared.32*1 st.global.32*1 st.shared.32*1
struct Streams {
  int size;
  float *out;
  const float *__restrict__ in;
};
extern "C" __global__ void member(Streams s) {
  __shared__ float tile[256];
  stage(tile, s.in);
  s.out[T] = tile[T ^ 1];
}

// CHECK-DAG: vector_members: ld.global.nc.v4.32*1 st.global.v4.32*1
struct Vectors {
  float4 *__restrict__ out;
  const float4 *__restrict__ in;
};
extern "C" __global__ void vector_members(Vectors s) { s.out[T] = s.in[T]; }

// Declined: restrict holds for one call, and the other call writes this.
// CHECK-DAG: there_and_back: ld.global.32*2 st.global.32*2
KERNEL(there_and_back) {
  step(out, in);
  step(in + n * 64, out + (n & 0x100));
}

// CHECK-DAG: ping_pong: ld.global.32*1 st.global.32*1
KERNEL(ping_pong) {
#pragma unroll 1
  for (int i = 0; i < n; ++i)
    step(out + (i + 1) % 3 * 64, out + i % 3 * 64);
}

// CHECK-DAG: {{.*}}again{{.*}}: ld.global.32*1 st.global.32*1
APART void again(float *__restrict__ to, const float *__restrict__ from) {
  to[T] = from[T] + 1;
}
KERNEL(called_twice) {
  again(out, in);
  again(in, out);
}

// Declined: another thread writes what this one reads, in a scope of its own.
// CHECK-DAG: neighbours: ld.global.32*1 st.global.32*2
static __device__ float exchange(float *__restrict__ mine,
                                 const float *__restrict__ theirs) {
  *mine = T;
  __syncthreads();
  float got = *theirs;
  __syncthreads();
  *mine = got;
  return got;
}
KERNEL(neighbours) { exchange(out + T, out + (T ^ 1)); }

// CHECK-DAG: fenced: ld.global.32*1 st.global.32*1
extern "C" __global__ void fenced(float *__restrict__ out,
                                  const float *__restrict__ in, int n) {
  __threadfence();
  out[T] = in[T];
}

// Nothing is forwarded or deleted across a barrier in a callee.
// CHECK-DAG: barrier_in_callee: ld.global.32*2 st.global.32*3
APART void wait() { __syncthreads(); }
extern "C" __global__ void barrier_in_callee(float *__restrict__ out, float *in,
                                             int n) {
  out[T] = T;
  wait();
  float before = out[T ^ 1];
  out[(T ^ 1) + 64] = before;
  wait();
  out[T] = before + out[T + 64];
}
