// Expects 5 global loads, all ld.global.nc. Legal because every store goes
// through the restrict pointer out, so nothing read through in or gain is
// modified.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: ra_output_only: ld.global.nc.32*5 st.global.32*4

// RUN: %vary %s
// LAUNCH: grid: 1
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   gain: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in, gain]

extern "C" __global__ void ra_output_only(float *__restrict__ out,
                                          const float *in, const float *gain) {
  int t = threadIdx.x;
#pragma unroll
  for (int k = 0; k < 4; ++k)
    out[t + 256 * k] = in[t + 256 * k] * gain[0];
}
