// A 5x5 binomial blur, unrolled over a tile in shared memory.
#include "example.h"

constexpr int T = 16, R = 2;

__host__ __device__ constexpr float weight(int i) {
  return i == R ? 0.375f : i % 2 ? 0.25f : 0.0625f;
}

__global__ void blur(const float *in, float *out, int width, int height) {
  __shared__ float tile[T + 2 * R][T + 2 * R];
  int left = blockIdx.x * T, top = blockIdx.y * T;
  for (int j = threadIdx.y; j < T + 2 * R; j += T)
    for (int i = threadIdx.x; i < T + 2 * R; i += T) {
      int x = min(max(left + i - R, 0), width - 1);
      int y = min(max(top + j - R, 0), height - 1);
      tile[j][i] = in[y * width + x];
    }
  __syncthreads();

  float sum = 0;
#pragma unroll
  for (int j = 0; j <= 2 * R; j++)
#pragma unroll
    for (int i = 0; i <= 2 * R; i++)
      sum += weight(i) * weight(j) * tile[threadIdx.y + j][threadIdx.x + i];
  int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x < width && y < height)
    out[y * width + x] = sum;
}

void run(int width, int height) {
  Array<float> in = uniform<float>(width * height, 0, 1), out(width * height);
  dim3 grid(blocks(width, T), blocks(height, T));
  measure([&] {
    blur<<<grid, dim3(T, T)>>>(in.data(), out.data(), width, height);
  });
  check(out, 1e-5, [&](int at) {
    double sum = 0;
    for (int j = 0; j <= 2 * R; j++)
      for (int i = 0; i <= 2 * R; i++) {
        int x = std::clamp(at % width + i - R, 0, width - 1);
        int y = std::clamp(at / width + j - R, 0, height - 1);
        sum += weight(i) * weight(j) * in[y * width + x];
      }
    return sum;
  });
}

int main() {
  run(63, 45);
  run(640, 480);
  run(3001, 2003);
  run(4096, 2048);
  return pass();
}
