// Gravity between all pairs of bodies, through tiles in dynamic shared memory.
#include "example.h"

__constant__ float softening;

__device__ float3 attract(float4 self, float4 other, float3 sum) {
  float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
  float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
  float pull = other.w * inverse * inverse * inverse;
  return make_float3(sum.x + dx * pull, sum.y + dy * pull, sum.z + dz * pull);
}

__global__ void accelerate(const float4 *bodies, float *acceleration, int n) {
  extern __shared__ float4 tile[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 self = bodies[min(i, n - 1)];
  float3 sum = make_float3(0, 0, 0);
  for (int first = 0; first < n; first += blockDim.x) {
    int j = first + threadIdx.x;
    tile[threadIdx.x] = j < n ? bodies[j] : make_float4(0, 0, 0, 0);
    __syncthreads();
    for (int k = 0; k < blockDim.x; k++)
      sum = attract(self, tile[k], sum);
    __syncthreads();
  }
  if (i < n) {
    acceleration[3 * i] = sum.x;
    acceleration[3 * i + 1] = sum.y;
    acceleration[3 * i + 2] = sum.z;
  }
}

void run(int n, float epsilon) {
  Array<float> bodies = uniform<float>(4 * n, 0, 1), acceleration(3 * n);
  require(cudaMemcpyToSymbol(softening, &epsilon, sizeof epsilon));
  measure([&] {
    accelerate<<<blocks(n, 256), 256, 256 * sizeof(float4)>>>(
        (float4 *)bodies.data(), acceleration.data(), n);
  });
  check(acceleration, 1e-2, [&](size_t at) {
    double sum = 0;
    for (int j = 0; j < n; j++) {
      float d[3], square = epsilon;
      for (int axis = 0; axis < 3; axis++) {
        d[axis] = bodies[4 * j + axis] - bodies[at / 3 * 4 + axis];
        square += d[axis] * d[axis];
      }
      sum += d[at % 3] * bodies[4 * j + 3] / (square * std::sqrt(square));
    }
    return sum;
  });
}

int main() {
  for (int n : {301, 4096, 20001, 32768})
    run(n, 0.01f);
  return pass();
}
