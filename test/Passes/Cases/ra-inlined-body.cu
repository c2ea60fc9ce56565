// Expects 5 global loads, all ld.global.nc. Legal because the restrict scope of
// body covers every store, and the kernel has no barrier, fence or atomic, so a
// write by another thread would be a data race.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: ra_inlined_body: ld.global.nc.32*5 st.global.32*4

// RUN: %compare %s
// LAUNCH: grid: 1
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   gain: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in, gain]

static __device__ __forceinline__ void body(float *__restrict__ out,
                                            const float *__restrict__ in,
                                            const float *__restrict__ gain) {
  int t = threadIdx.x;
#pragma unroll
  for (int k = 0; k < 4; ++k)
    out[t + 256 * k] = in[t + 256 * k] * gain[0];
}
extern "C" __global__ void ra_inlined_body(float *out, const float *in,
                                           const float *gain) {
  body(out, in, gain);
}
