// Max pooling over a stack of images, with a flat index in a grid-stride loop.
#include "example.h"

__global__ void maxPool(const float *in, float *out, int planes, int height,
                        int width, int window) {
  int outHeight = height / window, outWidth = width / window;
  int total = planes * outHeight * outWidth;
  for (int index = blockIdx.x * blockDim.x + threadIdx.x; index < total;
       index += blockDim.x * gridDim.x) {
    int x = index % outWidth;
    int y = index / outWidth % outHeight;
    int plane = index / outWidth / outHeight;
    float largest = -INFINITY;
    for (int j = 0; j < window; j++)
      for (int i = 0; i < window; i++)
        largest = fmaxf(
            largest,
            in[(plane * height + y * window + j) * width + x * window + i]);
    out[index] = largest;
  }
}

void run(int planes, int side, int window) {
  int outSide = side / window, total = planes * outSide * outSide;
  Array<float> in = uniform<float>(planes * side * side, -1, 1), out(total);
  int grid = std::min(blocks(total, 256), 2048);
  measure([&] {
    maxPool<<<grid, 256>>>(in.data(), out.data(), planes, side, side, window);
  });
  check(out, 0, [&](int at) {
    int row = at / outSide / outSide * side + at / outSide % outSide * window;
    float largest = -INFINITY;
    for (int j = 0; j < window; j++) {
      const float *first = &in[(row + j) * side + at % outSide * window];
      largest = std::max(largest, *std::max_element(first, first + window));
    }
    return largest;
  });
}

int main() {
  run(3, 27, 3);
  run(256, 56, 2);
  run(901, 111, 3);
  run(1024, 112, 2);
  return pass();
}
