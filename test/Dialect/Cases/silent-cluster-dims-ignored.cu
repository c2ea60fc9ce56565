// __cluster_dims__ to reach the PTX as .reqnctapercluster.
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: .reqnctapercluster 2, 1, 1

__global__ void __cluster_dims__(2, 1, 1) k(int *p) { *p = 1; }
