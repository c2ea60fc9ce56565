// A template kernel in two objects, only one of which has variants.
// REQUIRES: gpu
// RUN: cudaclang -arch=native -c %s -o %t.a.o -DFIRST
// RUN: cudaclang -arch=native -c %s -o %t.b.o --fast-paths=off
// RUN: cudaclang %t.a.o %t.b.o -o %t && %t
// RUN: cudaclang %t.b.o %t.a.o -o %t && %t
// RUN: cudaclang -arch=native -dc %s -o %t.a.o -DFIRST
// RUN: cudaclang -arch=native -dc %s -o %t.b.o
// RUN: cudaclang -arch=native %t.a.o %t.b.o -o %t && %t
#include "../Hazards/check.h"

constexpr int n = 1 << 22;

template <class T> __global__ void increment(T *x) {
  ++x[blockIdx.x * blockDim.x + threadIdx.x];
}

#ifdef FIRST
void first(unsigned *x) { increment<<<n / 256, 256>>>(x); }
#else
void first(unsigned *x);

int main() {
  unsigned *x = upload(Words(n, 5));
  first(x);
  increment<<<n / 128, 128>>>(x);
  expect("both objects", x, Words(n, 7));
  return pass();
}
#endif
