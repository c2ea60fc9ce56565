// Without --legacy-cuda, each removed name's error names the flag. A program's
// own stand-ins need no flag.
//
// RUN: not %object 2>&1 | FileCheck %s
// RUN: not %object -include cutil.h 2>&1 | FileCheck %s --check-prefix=CUTIL
// RUN: %object --legacy-cuda 2>&1 | count 0
// RUN: %ptx --legacy-cuda | FileCheck %s --check-prefix=PTX

// CUTIL: error: {{.*}}--legacy-cuda

template <class T> __device__ T __shfl_up(T value, unsigned delta) {
  return __shfl_up_sync(~0u, value, delta);
}

// PTX: activemask.b32
// PTX: shfl.sync.bfly.b32
// PTX: vote.sync.ballot.b32
__global__ void kernel(float *x) {
  // CHECK: legacy.cu:[[@LINE+1]]:{{.*}} error: '__shfl_xor{{.*}}--legacy-cuda
  *x = __shfl_xor(*x, 1);
  // CHECK: legacy.cu:[[@LINE+1]]:{{.*}} error: '__ballot{{.*}}--legacy-cuda
  *x = __ballot(*x > 0);
  // CHECK-NOT: error: '__shfl_up
  *x = __shfl_up(*x, 1u);
}
