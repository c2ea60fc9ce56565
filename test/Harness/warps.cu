// Each kernel checks what it gets, and counts the threads that were content.
//
// RUN: %run %s --compare | FileCheck %s
// CHECK-COUNT-6: PASS {{.*}} as expected

#include <cassert>
#include <cooperative_groups.h>

// clang-format off
// LAUNCH: grid: 2
// LAUNCH: block: [16, 4]
// LAUNCH: buffers: {done: {type: int32, shape: 1}}
// LAUNCH: args: [done]
// LAUNCH: expect: {done: {fill: 128}}
// LAUNCH: launches: [{kernel: shuffles}, {kernel: votes}, {kernel: barriers},
// LAUNCH:            {kernel: inStep}, {kernel: groups},
// LAUNCH:            {kernel: atomics, grid: 1, block: 128}]
// clang-format on

__device__ int rank() { return threadIdx.y * blockDim.x + threadIdx.x; }

__global__ void shuffles(int *done) {
  int me = rank(), lane = me % 32, first = me - lane;
  assert(__shfl_sync(~0u, me, 3) == first + 3);
  assert(__shfl_sync(~0u, me, 11, 8) == me / 8 * 8 + 3);
  assert(__shfl_up_sync(~0u, me, 2, 16) == (lane % 16 < 2 ? me : me - 2));
  assert(__shfl_down_sync(~0u, me + 0.5f, 5) == (lane > 26 ? me : me + 5) + .5);
  assert(__shfl_xor_sync(~0u, me * 1e300, 6) == (me ^ 6) * 1e300);
  if (lane % 2)
    assert(__shfl_sync(0xaaaaaaaa, me, 31) == first + 31);
  else
    assert(__shfl_sync(0x55555555, me, 0) == first);
  __syncwarp();
  atomicAdd(done, 1);
}

__global__ void votes(int *done) {
  int lane = rank() % 32;
  assert(__ballot_sync(~0u, lane % 4 == 1) == 0x22222222);
  assert(__all_sync(~0u, lane < 32) && !__all_sync(~0u, lane < 31));
  assert(__any_sync(~0u, lane == 9) && !__any_sync(~0u, lane < 0));
  assert(__match_any_sync(~0u, lane / 8) == 0xffu << lane / 8 * 8);
  assert(__reduce_add_sync(~0u, lane) == 496);
  assert(__reduce_min_sync(~0u, lane - 7) == -7);
  if (lane < 5)
    assert(__activemask() == 0x1f);
  atomicAdd(done, 1);
}

__global__ void barriers(int *done) {
  assert(__syncthreads_count(rank() % 3 == 0) == 22);
  assert(__syncthreads_or(rank() == 63) && !__syncthreads_and(rank() != 40));
  atomicAdd(done, 1);
}

__global__ void groups(int *done) {
  auto block = cooperative_groups::this_thread_block();
  auto tile = cooperative_groups::tiled_partition<8>(block);
  assert(tile.shfl(rank(), 2) == rank() / 8 * 8 + 2);
  block.sync();
  atomicAdd(done, 1);
}

// Old code relies on the lanes of a warp running together.
__global__ void inStep(int *done) {
  __shared__ volatile int partial[64];
  int me = rank();
  partial[me] = me;
  __syncthreads();
  if (me < 32)
    for (int step = 32; step; step /= 2)
      partial[me] += partial[me + step];
  __syncthreads();
  assert(partial[0] == 2016);
  atomicAdd(done, 1);
}

__global__ void atomics(int *done) {
  __shared__ unsigned ring, bits;
  __shared__ int least;
  __shared__ double sum;
  int me = threadIdx.x;
  if (me == 0)
    ring = bits = least = sum = 0;
  __syncthreads();
  atomicInc(&ring, 9);
  atomicOr(&bits, 1u << me % 20);
  atomicMin_block(&least, 5 - me);
  atomicAdd(&sum, 0.25);
  __threadfence();
  __syncthreads();
  assert(ring == 8 && bits == 0xfffff && least == -122 && sum == 32);
  atomicAdd(done, 1);
}
