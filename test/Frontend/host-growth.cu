// As under GCC, main calls a public function that it runs once, and only a
// pragma unrolls a loop of unknown length.
// RUN: cudaclang -arch=sm_90 -O3 -c %s -o %t.o
// RUN: llvm-objdump -dr %t.o | FileCheck %s

extern "C" {

// CHECK-LABEL: <chain>:
// CHECK: divsd
// CHECK-NOT: divsd
double chain(const double *x, int n) {
  double v = 1;
  for (int i = 0; i < n; ++i)
    v = x[i] / v;
  return v;
}

// CHECK-LABEL: <unrolled>:
// CHECK-COUNT-4: divsd
double unrolled(const double *x, int n) {
  double v = 1;
#pragma clang loop unroll_count(4)
  for (int i = 0; i < n; ++i)
    v = x[i] / v;
  return v;
}

extern double data[];
}

// CHECK-LABEL: <main>:
// CHECK: chain
int main(int count, char **) { return chain(data, count); }
