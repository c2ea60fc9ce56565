// Expects 5 global loads, all ld.global.nc (gain[0] is read once). Legal
// because restrict members of a by-value parameter hold for the whole kernel
// body (C11 6.7.3.1).

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: ra_struct_members: ld.global.nc.32*5 st.global.32*4

// RUN: %vary %s
// LAUNCH: grid: 1
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   gain: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [[out, in, gain]]

struct Streams {
  float *__restrict__ out;
  const float *__restrict__ in;
  const float *__restrict__ gain;
};
extern "C" __global__ void ra_struct_members(Streams s) {
  int t = threadIdx.x;
#pragma unroll
  for (int k = 0; k < 4; ++k)
    s.out[t + 256 * k] = s.in[t + 256 * k] * s.gain[0];
}
