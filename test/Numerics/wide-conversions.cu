// RUN: cudaclang -arch=sm_90 -ptx %s -o - | FileCheck %s --implicit-check-not=call
// RUN: cudaclang -arch=sm_90 -cubin %s -o %t.cubin

// CHECK: .entry convert(
extern "C" __global__ void convert(float *real, __int128 *whole) {
  real[0] = whole[0];
  whole[1] = real[1];
}
