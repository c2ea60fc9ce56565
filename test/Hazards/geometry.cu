// Hazard: a reshaped launch must look to every thread like the launch that was
// asked for.
#include "check.h"

// Covers only part of the buffer, and records the geometry it sees.
__global__ void stamp(unsigned *out, const unsigned *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] =
        a[i] + gridDim.x * 7 + blockDim.x * 5 + blockIdx.x * 3 + threadIdx.x;
}

// The result depends on which threads share a warp.
__global__ void vote(unsigned *out, const unsigned *a) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = __ballot_sync(~0u, a[i] & 1);
}

int main() {
  const int n = 1 << 22;
  Words input = pattern(n, 3), zeros(n);
  unsigned *a = upload(input), *out = upload(zeros);
  for (int block : {96, 128, 250})
    for (int grid : {1, 1021, 16381}) {
      put(out, zeros);
      stamp<<<opaque(grid), opaque(block)>>>(out, a, n);
      Words want = zeros;
      for (int i = 0; i < grid * block; ++i)
        want[i] = input[i] + grid * 7 + block * 5 + i / block * 3 + i % block;
      expect("stamp", out, want);
    }

  vote<<<n / 128, 128>>>(out, a);
  Words want(n);
  for (int i = 0; i < n; ++i)
    for (int lane = 0; lane < 32; ++lane)
      want[i] |= (input[i / 32 * 32 + lane] & 1) << lane;
  expect("vote", out, want);
  return pass();
}
