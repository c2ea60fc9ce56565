// Atomics of each width, scope and order, from 256 threads.
#include "check.h"

struct alignas(16) Pair {
  long long low, high;
};

struct Totals {
  Pair pair, swapped;
  float4 four;
  float2 two;
  double real;
  unsigned long long wide;
  unsigned largest, smallest, wrapped, ordered, guarded, lock, in_block;
  unsigned short narrow;
};

__global__ void count(Totals *t) {
  __shared__ unsigned local;
  local = 0;
  __syncthreads();
  atomicAdd(&t->two, {1, 2});
  atomicAdd_system(&t->four, {1, 2, 3, 4});
  atomicAdd_block(&t->real, 0.5);
  atomicAdd_block(&local, 1);
  atomicMax_system(&t->largest, threadIdx.x << 24);
  atomicMin_block(&t->smallest, (threadIdx.x + 1) << 23);
  atomicInc(&t->wrapped, 9);
  __nv_atomic_fetch_sub(&t->ordered, 1, __NV_ATOMIC_SEQ_CST);
  __nv_atomic_add(&t->wide, 1ull << 32, __NV_ATOMIC_RELAXED,
                  __NV_THREAD_SCOPE_CLUSTER);

  for (unsigned short old = 0, seen;
       (seen = atomicCAS(&t->narrow, old, old + 1)) != old;)
    old = seen;
  for (Pair old = {}, seen;
       seen = atomicCAS(&t->pair, old, {old.low + 1, old.high + 2}),
            seen.low != old.low;)
    old = seen;
  atomicExch(&t->swapped, {3, 4});

  // Threads of one warp that wait for each other would never meet the barrier.
  if (threadIdx.x % warpSize == 0) {
    for (unsigned free = 0; !__nv_atomic_compare_exchange_n(
             &t->lock, &free, 1, false, __NV_ATOMIC_ACQUIRE,
             __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);)
      free = 0;
    ++t->guarded;
    __nv_atomic_store_n(&t->lock, 0, __NV_ATOMIC_RELEASE,
                        __NV_THREAD_SCOPE_DEVICE);
  }
  __syncthreads();
  t->in_block =
      __nv_atomic_load_n(&local, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_BLOCK);
}

int main() {
  Totals &t = *shared_array<Totals>(1);
  t.smallest = ~0u;
  count<<<1, 256>>>(&t);
  EXPECT(finished());
  EXPECT(t.two.y == 512 && t.four.x == 256 && t.four.w == 1024);
  EXPECT(t.real == 128 && t.in_block == 256 && t.wide == 256ull << 32);
  EXPECT(t.largest == 255u << 24 && t.smallest == 1u << 23);
  EXPECT(t.wrapped == 6 && t.ordered == -256u && t.narrow == 256);
  EXPECT(t.pair.high == 512 && t.swapped.high == 4 && t.guarded == 8);
  return verdict();
}
