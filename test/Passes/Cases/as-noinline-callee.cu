// Expects no generic ld/st; blend has 2 ld.shared. Legal because blend is
// internal and every call passes a pointer into tile.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: {{.*}}blend{{.*}}: ld.shared.32*2
// CHECK: as_noinline_callee: ld.global.32*1 st.global.32*1 st.shared.32*2

// RUN: %vary %s
// LAUNCH: grid: 1
// LAUNCH: block: 256
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in]

static __device__ __noinline__ float blend(const float *p, int i) {
  return p[i] + 2.0f * p[i + 1];
}
extern "C" __global__ void as_noinline_callee(float *out, const float *in) {
  __shared__ float tile[257];
  int t = threadIdx.x;
  tile[t] = in[t];
  if (t == 0)
    tile[256] = 0.0f;
  __syncthreads();
  out[t] = blend(tile, t) + blend(tile + 1, t / 2);
}
