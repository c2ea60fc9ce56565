// __maxnreg__ to reach the PTX as .maxnreg.
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: .maxnreg 40

__global__ void __maxnreg__(40) k(int *p) { *p = 1; }
