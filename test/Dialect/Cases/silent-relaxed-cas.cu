// atomicCAS relaxed and device-scoped (no fence.sc.sys in the PTX).
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s --implicit-check-not=fence --implicit-check-not=membar
// CHECK: atom.relaxed.gpu.global.cas.b32

__global__ void k(int *p) { p[1] = atomicCAS(p, 0, 1); }
