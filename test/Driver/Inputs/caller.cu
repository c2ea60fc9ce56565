#include <stdio.h>

__device__ int triple(int Value);
extern __device__ int Offset;
__global__ void increment(int *Out);

static __global__ void fill(int *Out) {
  Out[threadIdx.x] = triple(threadIdx.x) + Offset;
}

int main() {
  int *Out = nullptr, Last = 0;
  if (cudaMalloc(&Out, 8 * sizeof(int)) != cudaSuccess)
    return puts("host ran; no GPU") < 0;
  fill<<<1, 8>>>(Out);
  increment<<<1, 8>>>(Out);
  cudaMemcpy(&Last, Out + 7, sizeof(int), cudaMemcpyDeviceToHost);
  printf("host ran; device gave %d\n", Last);
  return Last != 122;
}
