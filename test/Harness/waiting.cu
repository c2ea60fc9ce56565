// Threads and blocks may wait for each other. Waiting in vain is an error.
//
// RUN: not %run %s 2>&1 | FileCheck %s
// RUN: %run %s --launch early --no-checks | FileCheck %s --check-prefix=HARDWARE

// clang-format off
// LAUNCH: grid: 1
// LAUNCH: block: 64
// LAUNCH: buffers: {w: {type: int32, shape: 2}}
// LAUNCH: args: [w]
// LAUNCH: launches:

// LAUNCH: - {kernel: lock, grid: 80, expect: {w: {values: [0, 5120]}}}
// CHECK: PASS lock {{.*}} as expected
__device__ bool tryLock(int *word) { return atomicCAS(word, 0, 1) == 0; }
__global__ void lock(int *w) {
  while (!tryLock(w)) {
  }
  __threadfence();
  ++*(volatile int *)(w + 1);
  __threadfence();
  atomicExch(w, 0);
}

// The last thread of the last block goes first.
// LAUNCH: - {kernel: backwards, grid: 6, block: 8, expect: {w: {values: [48, 0]}}}
// CHECK: PASS backwards {{.*}} as expected
__global__ void backwards(volatile int *w) {
  int turn = gridDim.x * blockDim.x - 1 - (blockIdx.x * blockDim.x + threadIdx.x);
  while (*w != turn) {
  }
  *w = turn + 1;
}

// LAUNCH: - {kernel: allBlocks, grid: 70, expect: {w: {values: [70, 4480]}}}
// CHECK: PASS allBlocks {{.*}} as expected
__global__ void allBlocks(int *w) {
  if (threadIdx.x == 0) {
    atomicAdd(w, 1);
    while (atomicAdd(w, 0) != gridDim.x) {
    }
  }
  __syncthreads();
  atomicAdd(w + 1, *w == gridDim.x);
}

// LAUNCH: - {kernel: patient, block: 1, expect: {w: {values: [0, 100000]}}}
// CHECK: PASS patient {{.*}} as expected
__global__ void patient(volatile int *w) {
  int tries = 0;
  while (*w == 0 && tries < 100000)
    ++tries;
  w[1] = tries;
}

// LAUNCH: - {kernel: never, grid: 3}
// CHECK: kernel 'never': {{.*}}waiting.cu:[[#@LINE+3]]:{{.*}}: deadlock: this loop waits for something that no running thread will change
__global__ void never(volatile int *w) {
  int spins = 0;
  while (*w == 0)
    ++spins;
  w[1] = spins;
}

// LAUNCH: - {kernel: neverUnlocks}
// CHECK: kernel 'neverUnlocks': {{.*}} thread (1, 0, 0): deadlock
__global__ void neverUnlocks(int *w) {
  while (!tryLock(w)) {
  }
}

// LAUNCH: - {kernel: early, name: early}
// CHECK: waiting.cu:[[#@LINE+4]]:{{.*}} not all threads of the block reach this barrier: thread (40, 0, 0) has returned
// HARDWARE: PASS early
__global__ void early(int *w) {
  if (threadIdx.x < 40)
    __syncthreads();
}

// LAUNCH: - {kernel: twoBarriers}
// CHECK: not all threads of the block reach this barrier: thread (32, 0, 0) waits at {{.*}}waiting.cu:[[#@LINE+7]]
__global__ void twoBarriers(int *w) {
  if (threadIdx.x < 32) {
    __syncthreads();
    atomicAdd(w, 1);
  } else {
    atomicMax(w + 1, 2);
    __syncthreads();
  }
}

// LAUNCH: - {kernel: halfWarp}
// CHECK: waiting.cu:[[#@LINE+3]]:{{.*}} deadlock: not all lanes of mask 0xffffffff reach this warp operation: thread (16, 0, 0) waits at
__global__ void halfWarp(int *w) {
  if (threadIdx.x < 16)
    __syncwarp();
  __syncthreads();
}
