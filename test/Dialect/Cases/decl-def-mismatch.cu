// Execution-space qualifiers merged between a declaration and its definition.
//
// RUN: %object 2>&1 | count 0
// RUN: %ptx | FileCheck %s
// CHECK: st.global

struct V {
  __host__ __device__ int get() const;
  int x;
};
int V::get() const { return x; }
__global__ void k(V v, int *p) { *p = v.get(); }
