// Expects no .local and no generic ld/st. Legal because the helper never writes
// its copy of Plan, and pointers in kernel parameters are global.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: as_byval_helper_copy: ld.global.32*1 st.global.32*1

// RUN: %vary %s
// LAUNCH: grid: [1, 1, 2]
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [{plane: [out, in], gain: [1, 2, 3, 4, 5, 6, 7, 8, 9]}]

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
