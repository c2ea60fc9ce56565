__device__ int Offset = 100;

__device__ int triple(int Value) { return 3 * Value; }

__global__ void increment(int *Out) { ++Out[threadIdx.x]; }
