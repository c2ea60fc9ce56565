// atomicAdd on float2 kept when its result is unused (the PTX must hold an atom or red).
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: atom.global.gpu.add.v2.f32

__global__ void k(float2 *p) { atomicAdd(p, make_float2(1.f, 2.f)); }
