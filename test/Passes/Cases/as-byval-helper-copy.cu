// Expects no .local and no generic ld/st. Legal because the helper never writes
// its copy of Plan, and pointers in kernel parameters are global.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: as_byval_helper_copy: ld.global.32*1 st.global.32*1

struct Plan {
  float *plane[6];
  float gain[48];
};
static __device__ __forceinline__ void scale(Plan p, int k, int i) {
  p.plane[k][i] *= p.gain[8 * k + (i & 7)];
}
extern "C" __global__ void as_byval_helper_copy(Plan p) {
  scale(p, blockIdx.z, threadIdx.x);
}
