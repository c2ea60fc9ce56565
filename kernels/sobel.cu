// Sobel edge strength on an 8-bit image.
#include "example.h"

__host__ __device__ int edge(const unsigned char *p, int width) {
  int gx = p[-width + 1] + 2 * p[1] + p[width + 1] - p[-width - 1] - 2 * p[-1] -
           p[width - 1];
  int gy = p[width - 1] + 2 * p[width] + p[width + 1] - p[-width - 1] -
           2 * p[-width] - p[-width + 1];
  int strength = abs(gx) + abs(gy);
  return strength > 255 ? 255 : strength;
}

__global__ void sobel(const unsigned char *image, unsigned char *edges,
                      int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && y > 0 && x < width - 1 && y < height - 1)
    edges[y * width + x] = edge(&image[y * width + x], width);
}

void run(int width, int height) {
  Array<unsigned char> image = uniform<unsigned char>(width * height, 0, 64);
  Array<unsigned char> edges(width * height);
  dim3 block(16, 16), grid(blocks(width, 16), blocks(height, 16));
  measure([&] {
    sobel<<<grid, block>>>(image.data(), edges.data(), width, height);
  });
  check(edges, 0, [&](int i) {
    int x = i % width, y = i / width;
    bool inside = x > 0 && y > 0 && x < width - 1 && y < height - 1;
    return inside ? edge(&image[i], width) : 0;
  });
}

int main() {
  run(75, 51);
  run(1280, 720);
  run(4001, 3001);
  run(4096, 4096);
  return pass();
}
