// Calls that cross sides are reported at the user's own line and column, and
// alike whether or not the header comes from the cache.
//
// DEFINE: %{errors} = not %object --extended-lambda 2>&1
// DEFINE: %{check} = FileCheck %s --implicit-check-not=.cu:{{.*}}error: --check-prefix
// RUN: %{errors} -DON_DEVICE | %{check}=DEVICE
// RUN: %{errors} -DON_DEVICE | %{check}=DEVICE
// RUN: %{errors} -DON_HOST | %{check}=HOST
// RUN: %{errors} -DDECLARATIONS | %{check}=DECLARATIONS
// RUN: %object 2>&1 | FileCheck %s
// RUN: %ptx -w | FileCheck %s --check-prefix=PTX
// RUN: %object -w 2>&1 | count 0

#include "Inputs/throws.h"

int host();
__device__ int device() { return 1; }

// CHECK: crossings.cu:[[@LINE+1]]:59: warning: calling __host__ function 'host' from __host__ __device__ function 'sometimes'
__host__ __device__ int sometimes(int x) { return x < 0 ? host() : x; }

// PTX: trap;
__global__ void may_trap(int *x) { *x = sometimes(*x); }

#ifdef ON_DEVICE
int other_host();
// DEVICE-DAG: crossings.cu:[[@LINE+1]]:43: error: calling __host__ function 'other_host' from __host__ __device__ function 'always'
__host__ __device__ int always() { return other_host(); }

__global__ void kernel(int *x) {
  *x = always();
  if (*x)
    // DEVICE-DAG: crossings.cu:[[@LINE+1]]:10: error: calling __host__ function 'rand' from __global__ function 'kernel'
    *x = rand();
  // DEVICE-DAG: throws.h:1:54: error: cannot use 'throw'
  throws_in_header();
  // DEVICE-DAG: crossings.cu:[[@LINE+1]]:{{.*}} error: {{.*}}-rdc=true
  [=] { may_trap<<<1, 1>>>(x); }();
}
#endif

#ifdef ON_HOST
// HOST: crossings.cu:[[@LINE+1]]:23: error: calling __device__ function 'device' from __host__ function 'caller'
int caller() { return device(); }
#endif

#ifdef DECLARATIONS
int on_host;
// DECLARATIONS-DAG: crossings.cu:[[@LINE+1]]:33: error: reference to __host__ variable 'on_host'
__device__ int reads() { return on_host; }
// DECLARATIONS-DAG: crossings.cu:[[@LINE+1]]:17: error: __shared__ local variables not allowed in __host__ functions
void shares() { __shared__ int x; }
#endif
