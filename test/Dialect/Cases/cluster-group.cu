// cooperative_groups::this_cluster and distributed shared memory.
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK-DAG: barrier.cluster.arrive
// CHECK-DAG: barrier.cluster.wait
// CHECK-DAG: mapa

#include <cooperative_groups.h>
__global__ void k(int *p) {
  __shared__ int s;
  auto c = cooperative_groups::this_cluster();
  s = c.block_rank();
  c.sync();
  *p = *c.map_shared_rank(&s, 0);
}
