// A launch that is large enough for its stub to choose a variant.
#pragma once
#include "check.h"

constexpr int count = 1 << 22, threads = 256, blocks = count / threads;

__global__ void triple(unsigned *out, const unsigned *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 3 * a[i];
}

inline Words tripled(Words words) {
  for (unsigned &word : words)
    word *= 3;
  return words;
}
