// A host-only call in a __host__ __device__ function to be a warning while no kernel uses it.
//
// RUN: %object 2>&1 | FileCheck %s
// CHECK: warning: {{.*}}calling __host__ function 'host_value'

int host_value() { return 3; }
__host__ __device__ int twice() { return 2 * host_value(); }
int main() { return twice(); }
