// Expects no generic ld/st; 5 global loads, all ld.global.nc. Legal because
// body is internal and its only caller passes three distinct restrict kernel
// parameters.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: {{.*}}body{{.*}}: ld.global.nc.32*5 st.global.32*4
// CHECK: ra_noinline_callee:

// RUN: %vary %s
// LAUNCH: grid: 1
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   gain: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in, gain]

static __device__ __noinline__ void body(float *out, const float *in,
                                         const float *gain) {
  int t = threadIdx.x;
#pragma unroll
  for (int k = 0; k < 4; ++k)
    out[t + 256 * k] = in[t + 256 * k] * gain[0];
}
extern "C" __global__ void ra_noinline_callee(float *__restrict__ out,
                                              const float *__restrict__ in,
                                              const float *__restrict__ gain) {
  body(out, in, gain);
}
