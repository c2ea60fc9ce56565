// Flags that were written for GCC reach the sides that they concern, and those
// that Clang does not know are dropped.
// RUN: cudaclang -arch=sm_90 -c %s -o %t.o -Xcompiler -DBOTH,-funsigned-char,-mavx2,-fPIC \
// RUN:   -Xcompiler -fno-gnu-unique,-flto=auto,-rdynamic,-Wno-maybe-uninitialized 2>&1 | count 0

// A kernel's host symbol is its own name, as in nvcc's objects.
// RUN: llvm-nm %t.o | FileCheck %s --implicit-check-not=device_stub
// CHECK-DAG: T _Z7definedPi
// CHECK-DAG: W _Z7genericIfEvT_
// CHECK-DAG: U declared

#if !defined(BOTH) || !defined(__AVX2__)
#error a side missed a flag
#endif
static_assert(char(255) > 0);

__global__ void defined(int *) {}
template <class T> __global__ void generic(T) {}
extern "C" __global__ void declared();

void launch() {
  generic<<<1, 1>>>(1.f);
  declared<<<1, 1>>>();
}
