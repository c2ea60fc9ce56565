// Expects no generic ld/st; one copy of pair_sum has 2 ld.shared, another 2
// ld.global. Legal because pair_sum is internal, its address is not taken, and
// each call has one known space.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: {{.*}}pair_sum{{.*}}_global: ld.global.32*2
// CHECK: {{.*}}pair_sum{{.*}}_shared: ld.shared.32*2
// CHECK: as_callee_two_spaces: ld.global.32*1 st.global.32*1 st.shared.32*2

// RUN: %vary %s
// LAUNCH: grid: 1
// LAUNCH: block: 256
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in]

static __device__ __noinline__ float pair_sum(const float *p, int i) {
  return p[i] + p[i + 32];
}
extern "C" __global__ void as_callee_two_spaces(float *out, const float *in) {
  __shared__ float tile[288];
  int t = threadIdx.x;
  tile[t] = in[t];
  if (t < 32)
    tile[256 + t] = 0.0f;
  __syncthreads();
  out[t] = pair_sum(tile, t) * pair_sum(in, t);
}
