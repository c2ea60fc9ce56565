// Running sums down the columns of arrays from cudaMallocPitch.
#include "example.h"

__global__ void columnScan(const float *in, size_t inPitch, float *out,
                           size_t outPitch, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= width)
    return;
  float sum = 0;
  for (int y = 0; y < height; y++) {
    const float *from = (const float *)((const char *)in + y * inPitch);
    float *to = (float *)((char *)out + y * outPitch);
    sum += from[x];
    to[x] = sum;
  }
}

void run(int width, int height) {
  Array<float> values = uniform<float>(width * height, 0, 1),
               sums(width * height);
  float *in, *out;
  size_t inPitch, outPitch, row = width * sizeof(float);
  require(cudaMallocPitch(&in, &inPitch, row, height));
  require(cudaMallocPitch(&out, &outPitch, row, height));
  require(cudaMemcpy2D(in, inPitch, values.data(), row, row, height,
                       cudaMemcpyDeviceToDevice));
  measure([&] {
    columnScan<<<blocks(width, 128), 128>>>(in, inPitch, out, outPitch, width,
                                            height);
  });
  require(cudaMemcpy2D(sums.data(), row, out, outPitch, row, height,
                       cudaMemcpyDeviceToDevice));
  check(sums, 1e-4, [&](int at) {
    double sum = 0;
    for (int i = at % width; i <= at; i += width)
      sum += values[i];
    return sum;
  });
  require(cudaFree(in));
  require(cudaFree(out));
}

int main() {
  run(75, 51);
  run(640, 480);
  run(3001, 2003);
  run(8192, 1024);
  return pass();
}
