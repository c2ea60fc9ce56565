// The "C" inline-PTX constraint for compile-time strings.
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: add.rn.f32

struct M {
  static constexpr const char mode[] = ".rn";
};
__global__ void k(float *p) {
  asm("add%1.f32 %0, %0, %0;" : "+f"(*p) : "C"(M::mode));
}
