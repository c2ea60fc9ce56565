// Convolution of an image with a square mask, taking zero beyond the border.
#include "example.h"

__global__ void convolve(const float *image, const float *mask, float *out,
                         int width, int height, int size) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    float value = 0;
    for (int j = 0; j < size; j++)
      for (int i = 0; i < size; i++) {
        int xx = x + i - size / 2, yy = y + j - size / 2;
        if (xx >= 0 && xx < width && yy >= 0 && yy < height)
          value += image[yy * width + xx] * mask[j * size + i];
      }
    out[y * width + x] = value;
  }
}

void run(int width, int height, int size) {
  Array<float> image = uniform<float>(width * height, 0, 1);
  Array<float> mask = uniform<float>(size * size, -1, 1), out(width * height);
  dim3 block(16, 16), grid(blocks(width, 16), blocks(height, 16));
  measure([&] {
    convolve<<<grid, block>>>(image.data(), mask.data(), out.data(), width,
                              height, size);
  });
  check(out, 1e-4, [&](int at) {
    double sum = 0;
    for (int k = 0; k < size * size; k++) {
      int x = at % width + k % size - size / 2;
      int y = at / width + k / size - size / 2;
      if (x >= 0 && x < width && y >= 0 && y < height)
        sum += image[y * width + x] * mask[k];
    }
    return sum;
  });
}

int main() {
  run(61, 47, 3);
  run(640, 480, 15);
  run(2999, 2001, 5);
  run(3840, 2160, 9);
  return pass();
}
