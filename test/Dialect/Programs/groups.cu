// Cooperative groups from tiles to clusters and grids, and asynchronous copies.
#include "check.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

__global__ void __cluster_dims__(2) neighbours(int *out) {
  __shared__ int mine;
  cg::cluster_group cluster = cg::this_cluster();
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  mine =
      cg::reduce(tile, int(blockIdx.x + tile.thread_rank()), cg::plus<int>());
  cluster.sync();
  out[blockIdx.x] = *cluster.map_shared_rank(&mine, cluster.block_rank() ^ 1) +
                    tile.shfl_down(0.5, 1) * cluster.dim_blocks().x;
  cluster.sync();
}

__global__ void rotate(int *data) {
  __shared__ int staged;
  cg::grid_group grid = cg::this_grid();
  __pipeline_memcpy_async(&staged, data + (blockIdx.x + 1) % gridDim.x, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  grid.sync();
  data[blockIdx.x] = staged;
}

int main() {
  int *out = shared_array<int>(4);
  neighbours<<<4, 32>>>(out);
  EXPECT(finished() && out[0] == 529 && out[1] == 497 && out[3] == 561);
  void *arguments[] = {&out};
  cudaLaunchCooperativeKernel(rotate, 4, 1, arguments);
  EXPECT(finished() && out[0] == 497 && out[3] == 529);
  return verdict();
}
