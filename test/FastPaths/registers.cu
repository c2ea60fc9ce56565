// A fast path keeps to the limits that the user has set.
// RUN: cudaclang -arch=sm_90 -ptx %s -o - | FileCheck %s
// RUN: cudaclang -arch=sm_90 -ptx %s -o - -maxrregcount=40 | FileCheck %s --check-prefix=CAPPED

__device__ void sum(float *out, const float *a, int n) {
  for (int k = 0; k < n; ++k)
    out[threadIdx.x] += a[k * n + threadIdx.x];
}

// CHECK-LABEL:  .entry unbounded(
// CHECK:        .maxntid 1024
// Launch bounds would override the flag.
// CAPPED-LABEL: .entry unbounded(
// CAPPED-NOT:   .maxntid
// CAPPED:       ld.global.nc
extern "C" __global__ void unbounded(float *out, const float *a, int n) {
  sum(out, a, n);
}

// CHECK-LABEL: .entry bounded(
// CHECK:       .maxntid 256
// CHECK-NEXT:  .minnctapersm 6
// CHECK:       ld.global.nc
extern "C" __global__ void __launch_bounds__(256, 6)
    bounded(float *out, const float *a, int n) {
  sum(out, a, n);
}
