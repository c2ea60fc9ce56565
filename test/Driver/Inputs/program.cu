#include <stdio.h>

__global__ void fill(int *Out) { Out[threadIdx.x] = 3 * threadIdx.x; }

int main() {
  int *Out = nullptr, Last = 0;
  if (cudaMalloc(&Out, 8 * sizeof(int)) != cudaSuccess)
    return puts("host ran; no GPU") < 0;
  fill<<<1, 8>>>(Out);
  cudaMemcpy(&Last, Out + 7, sizeof(int), cudaMemcpyDeviceToHost);
  printf("host ran; device gave %d\n", Last);
  return Last != 21;
}
