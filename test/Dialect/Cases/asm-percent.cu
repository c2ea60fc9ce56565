// Inline PTX that names a special register with one percent sign.
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: %laneid

__global__ void k(unsigned *p) {
  unsigned v;
  asm volatile("mov.u32 %0, %laneid;" : "=r"(v));
  *p = v;
}
