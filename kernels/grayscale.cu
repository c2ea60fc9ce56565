// Interleaved 8-bit RGB to 8-bit luminance.
#include "example.h"

__global__ void toGray(const unsigned char *rgb, unsigned char *gray, int width,
                       int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    int pixel = y * width + x;
    int r = rgb[3 * pixel], g = rgb[3 * pixel + 1], b = rgb[3 * pixel + 2];
    gray[pixel] = (77 * r + 150 * g + 29 * b) >> 8;
  }
}

void run(int width, int height) {
  Array<unsigned char> rgb = uniform<unsigned char>(3 * width * height, 0, 256);
  Array<unsigned char> gray(width * height);
  dim3 block(32, 8), grid(blocks(width, 32), blocks(height, 8));
  measure(
      [&] { toGray<<<grid, block>>>(rgb.data(), gray.data(), width, height); });
  check(gray, 0, [&](size_t i) {
    return (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) / 256;
  });
}

int main() {
  run(75, 51);
  run(1280, 720);
  run(3001, 2003);
  run(3840, 2160);
  return pass();
}
