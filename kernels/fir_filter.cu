// A finite impulse response filter over a signal.
#include "example.h"

__global__ void fir(const float *signal, const float *taps, float *out, int n,
                    int numTaps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float acc = 0.0f;
  for (int t = 0; t < numTaps; t++)
    acc += taps[t] * signal[i + t];
  out[i] = acc;
}

void run(int n, int numTaps) {
  Array<float> signal = uniform<float>(n + numTaps - 1, -1, 1);
  Array<float> taps = uniform<float>(numTaps, -1, 1), out(n);
  measure([&] {
    fir<<<blocks(n, 256), 256>>>(signal.data(), taps.data(), out.data(), n,
                                 numTaps);
  });
  check(out, 1e-4, [&](size_t i) {
    double sum = 0;
    for (int t = 0; t < numTaps; t++)
      sum += taps[t] * signal[i + t];
    return sum;
  });
}

int main() {
  run(999, 15);
  run(48000, 256);
  run(3000017, 101);
  run(1 << 22, 64);
  return pass();
}
