// RUN: cudaclang -arch=sm_90 -ptx %s -o %t.ptx --explain 2>&1 | FileCheck %s

// CHECK-LABEL: kernel spins
// CHECK:       [[@LINE+2]]: declined: no fast path: it contains a volatile access, through which blocks may wait
__global__ void spins(float *out, const float *a, volatile int *flag, int n) {
  while (!*flag)
    ;
  for (int k = 0; k < n; ++k)
    out[0] += a[k];
}

// CHECK-LABEL: kernel searches
// CHECK:       [[@LINE+2]]: declined: loop not batched: it can be left early
__global__ void searches(int *out, const float *a, int n) {
  for (int k = 0; k < n; ++k)
    if (a[k] < 0) {
      *out = k;
      break;
    }
}

// CHECK-LABEL: kernel scatters
// CHECK:       declined: loop not batched: it stores to addresses that cannot be bounded
__global__ void scatters(float *out, const float *a, const int *to, int n) {
  for (int k = 0; k < n; ++k)
    out[to[k]] = a[k];
}

// CHECK-LABEL: kernel tuned
// CHECK:       declined: loop not batched: it has an unroll pragma
__global__ void tuned(float *out, const float *a, int n) {
#pragma unroll 1
  for (int k = 0; k < n; ++k)
    out[k] = a[k];
}

// CHECK-LABEL: kernel straight
// CHECK:       declined: no fast path: there is no loop
__global__ void straight(float *out, const float *a) { *out = *a; }
