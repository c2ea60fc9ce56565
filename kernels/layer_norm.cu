// Layer normalisation, a row for each thread.
#include "example.h"

__global__ void layerNorm(float *out, const float *in, const float *gain,
                          const float *bias, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  const float *x = in + (size_t)row * cols;
  float *y = out + (size_t)row * cols;

  float mean = 0;
  for (int j = 0; j < cols; j++)
    mean += x[j];
  mean /= cols;
  float variance = 0;
  for (int j = 0; j < cols; j++)
    variance += (x[j] - mean) * (x[j] - mean);
  float scale = 1.0f / sqrtf(variance / cols + 1e-5f);
  for (int j = 0; j < cols; j++)
    y[j] = (x[j] - mean) * scale * gain[j] + bias[j];
}

void run(int rows, int cols) {
  Array<float> in = uniform<float>(rows * cols, -2, 3), out(rows * cols);
  Array<float> gain = uniform<float>(cols, 0, 2),
               bias = uniform<float>(cols, -1, 1);
  measure([&] {
    layerNorm<<<blocks(rows, 128), 128>>>(out.data(), in.data(), gain.data(),
                                          bias.data(), rows, cols);
  });
  check(out, 1e-4, [&](size_t i) {
    double mean = 0, square = 0;
    for (size_t j = i - i % cols, end = j + cols; j < end; j++) {
      mean += in[j] / cols;
      square += in[j] * in[j] / cols;
    }
    double deviation = std::sqrt(square - mean * mean + 1e-5);
    return (in[i] - mean) / deviation * gain[i % cols] + bias[i % cols];
  });
}

int main() {
  run(77, 33);
  run(512, 768);
  run(20011, 301);
  run(8192, 1024);
  return pass();
}
