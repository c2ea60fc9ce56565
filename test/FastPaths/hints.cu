// Constants at the launch sites are hints, and are checked.
// RUN: cudaclang -arch=sm_90 -c %s -o %t.o --explain 2>&1 | FileCheck %s
// RUN: cudaclang-run %s --compare --device cpu

// CHECK-LABEL: kernel split
// CHECK:       done: fast path for width == 24, as at every launch in this file
__global__ void split(int *out, int width) {
  out[threadIdx.x] = threadIdx.x / width * 100 + threadIdx.x % width;
}

// CHECK-LABEL: kernel halve
// CHECK:       done: fast path for blockDim.x == 128
__global__ void halve(int *out) {
  __shared__ int sums[1024];
  sums[threadIdx.x] = threadIdx.x;
  for (unsigned half = blockDim.x / 2; half; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0)
    *out = sums[0];
}

// CHECK-LABEL: kernel disputed
// CHECK-NOT:   fast path for
__global__ void disputed(int *out, int width) {
  out[threadIdx.x] = threadIdx.x / width;
}

static void launch(int *out, int width, unsigned blocks) {
  dim3 block(128);
  split<<<blocks, blocks>>>(out, width * 2);
  halve<<<blocks, block>>>(out);
}

void run(int *out, unsigned blocks) {
  int width = 12;
  launch(out, width, blocks);
  disputed<<<1, blocks>>>(out, 3);
  disputed<<<1, blocks>>>(out, 5);
}

// LAUNCH: kernel: split
// LAUNCH: grid: 1
// LAUNCH: block: 64
// LAUNCH: buffers: {out: {type: int32, shape: 64}}
// LAUNCH: launches:
// LAUNCH:   - {name: hit, args: [out, 24], constants: [width], path: fast}
// LAUNCH:   - {name: miss, args: [out, 7], path: original}
