// Thrust with extended lambdas, CUB and libcu++.
// FLAGS: --extended-lambda
#include "check.h"
#include <cub/block/block_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <thrust/execution_policy.h>
#include <thrust/tabulate.h>
#include <thrust/transform_reduce.h>

__global__ void scan(int *data, int *total) {
  using Scan = cub::BlockScan<int, 64>;
  __shared__ Scan::TempStorage storage;
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0)
    init(&barrier, blockDim.x);
  int &mine = data[threadIdx.x];
  Scan(storage).InclusiveSum(mine, mine);
  __syncthreads();
  barrier.arrive_and_wait();
  cuda::atomic_ref<int, cuda::thread_scope_device>(*total).fetch_max(mine);
}

int main() {
  int *data = shared_array<int>(65), step = 2;
  thrust::tabulate(thrust::device, data, data + 64,
                   [=] __device__(int i) { return i * step; });
  auto half = [] __host__ __device__(int x) { return x / 2; };
  EXPECT(thrust::transform_reduce(thrust::device, data, data + 64, half,
                                  half(2), cuda::std::plus<>()) == 2017);
  scan<<<1, 64>>>(data, data + 64);
  EXPECT(finished() && data[3] == 12 && data[64] == 4032);
  return verdict();
}
