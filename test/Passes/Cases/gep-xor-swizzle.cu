// Expects that the 8 ld.shared use at most 2 base registers. Legal because lane
// is below 32, so xor with a multiple of 32 equals adding it; only lane^1 and
// lane^5 remain.

// RUN: %ptx %s && %accesses --count --bases=ld.shared | %lines %s
// CHECK: gep_xor_swizzle: ld.global.32*1 ld.shared.32*8 st.global.32*1 st.shared.32*1 bases=2

// RUN: %vary %s
// LAUNCH: grid: 1
// LAUNCH: block: 256
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in]

extern "C" __global__ void gep_xor_swizzle(float *out, const float *in) {
  __shared__ float s[1024];
  unsigned t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  unsigned lane = t & 31;
  float sum = 0.0f;
#pragma unroll
  for (unsigned r = 0; r < 8; ++r)
    sum += s[lane ^ (r * 32 + (r & 1) * 4 + 1)];
  out[t] = sum;
}
