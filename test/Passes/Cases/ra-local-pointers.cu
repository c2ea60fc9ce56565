// Expects 5 global loads, all ld.global.nc (gain[0] is read once). Legal
// because the restrict locals cover every access in the kernel.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: ra_local_pointers: ld.global.nc.32*5 st.global.32*4

// RUN: %compare %s
// LAUNCH: grid: 1
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   gain: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in, gain]

extern "C" __global__ void
ra_local_pointers(float *out_arg, const float *in_arg, const float *gain_arg) {
  float *__restrict__ out = out_arg;
  const float *__restrict__ in = in_arg;
  const float *__restrict__ gain = gain_arg;
  int t = threadIdx.x;
#pragma unroll
  for (int k = 0; k < 4; ++k)
    out[t + 256 * k] = in[t + 256 * k] * gain[0];
}
