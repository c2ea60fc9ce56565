// Expects 3 st.global, one of them before the first bar.sync. Legal because
// keeping a store is always legal.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: ra_barrier_exchange: ld.global.32*1 st.global.32*3

// RUN: FileCheck %s --check-prefix=ORDER < %t.ptx
// ORDER-NOT: bar.sync
// ORDER:     st.global
// ORDER:     bar.sync

// RUN: %vary %s
// LAUNCH: grid: 1
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   out: {type: int32, shape: 1024, random: [0, 99]}
// LAUNCH:   in: {type: int32, shape: 1024, random: [0, 99]}
// LAUNCH: args: [out, in]

extern "C" __global__ void ra_barrier_exchange(int *__restrict__ scratch,
                                               int *__restrict__ out) {
  int t = threadIdx.x;
  scratch[t] = t;
  __syncthreads();
  int neighbour = scratch[t ^ 1];
  __syncthreads();
  scratch[t] = 0;
  out[t] = neighbour;
}
