// Each column of a data table shifted and scaled to mean 0 and deviation 1.
#include "example.h"

__global__ void moments(const float *data, float *mean, float *deviation,
                        size_t rows, size_t cols) {
  size_t c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= cols)
    return;
  mean[c] = deviation[c] = 0;
  for (size_t r = 0; r < rows; r++)
    mean[c] += data[r * cols + c];
  mean[c] /= rows;
  for (size_t r = 0; r < rows; r++) {
    float d = data[r * cols + c] - mean[c];
    deviation[c] += d * d;
  }
  deviation[c] = sqrtf(deviation[c] / rows);
}

__global__ void rescale(const float *data, const float *mean,
                        const float *deviation, float *scores, size_t rows,
                        size_t cols) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * cols)
    scores[i] = (data[i] - mean[i % cols]) / deviation[i % cols];
}

void run(int rows, int cols) {
  Array<float> data = uniform<float>(rows * cols, 0, 10), scores(rows * cols);
  Array<float> mean(cols), deviation(cols);
  measure([&] {
    moments<<<blocks(cols, 256), 256>>>(data.data(), mean.data(),
                                        deviation.data(), rows, cols);
    rescale<<<blocks(rows * cols, 256), 256>>>(
        data.data(), mean.data(), deviation.data(), scores.data(), rows, cols);
  });
  std::vector<double> sum(cols), square(cols);
  for (int i = 0; i < rows * cols; i++) {
    sum[i % cols] += data[i];
    square[i % cols] += data[i] * data[i];
  }
  check(scores, 1e-4, [&](size_t i) {
    double center = sum[i % cols] / rows;
    return (data[i] - center) /
           std::sqrt(square[i % cols] / rows - center * center);
  });
}

int main() {
  run(151, 13);
  run(2000, 200);
  run(1001, 7001);
  run(4096, 2048);
  return pass();
}
