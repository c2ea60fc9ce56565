// Managed, constant and shared variables, and the order of start-up.
#include "check.h"

__managed__ int counter = 5;
static __device__ __managed__ float table[4] = {1, 2, 3, 4};
namespace deep {
template <class T> __managed__ T typed;
}
static __constant__ int offsets[2];
__device__ int early;

__global__ void bump() {
  counter += table[3] + offsets[1];
  deep::typed<double> = 0.5;
}
__global__ void set_early() { early = 7; }
__global__ void get_early(int *out) { *out = early; }

struct Starter {
  int seen = counter;
  Starter() { set_early<<<1, 1>>>(); }
} starter;

struct Cell {
  int value = -1;
};

template <class T> __global__ void exchange(int *out) {
  __shared__ T cells[32];
  __shared__ char odd[3];
  extern __shared__ char bytes[];
  cells[threadIdx.x].value = threadIdx.x;
  odd[threadIdx.x % 3] = 0;
  reinterpret_cast<int4 *>(bytes)[threadIdx.x] = {1, 1, 1, 1};
  __syncthreads();
  const uint3 &index = threadIdx;
  dim3 shape = blockDim;
  out[index.x] = cells[shape.x - 1 - index.x].value + odd[index.x % 3] +
                 reinterpret_cast<int4 *>(bytes)[warpSize - 1 - index.x].w;
}

int main() {
  int *out = shared_array<int>(32);
  get_early<<<1, 1>>>(out);
  EXPECT(finished() && *out == 7 && starter.seen == 5);

  const int values[] = {0, 100};
  cudaMemcpyToSymbol(offsets, values, sizeof values);
  float *places[] = {&table[3], &table[0]};
  *places[0] = 10;
  bump<<<1, 1>>>();
  EXPECT(finished() && counter == 115 && deep::typed<double> == 0.5);
  int copy = 0;
  EXPECT(cudaMemcpyFromSymbol(&copy, counter, 4) == cudaSuccess && copy == 115);

  exchange<Cell><<<1, 32, 32 * sizeof(int4)>>>(out);
  EXPECT(finished() && out[0] == 32 && out[31] == 1);
  return verdict();
}
