// Expects that ptxas accepts the PTX; no generic ld/st and no .local. Legal
// because buf is never modified and both entries point into shared arrays.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: as_pointer_array: ld.global.32*1 ld.shared.32*3 st.global.32*1 st.shared.32*2

// RUN: %vary %s
// LAUNCH: grid: 1
// LAUNCH: block: 256
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in, 3]

extern "C" __global__ void as_pointer_array(float *out, const float *in,
                                            int steps) {
  __shared__ float front[256], back[256];
  float *buf[2] = {front, back};
  int t = threadIdx.x;
  front[t] = in[t];
  __syncthreads();
#pragma unroll 1
  for (int s = 0; s < steps; ++s) {
    buf[(s + 1) & 1][t] = buf[s & 1][t] + buf[s & 1][(t + 1) & 255];
    __syncthreads();
  }
  out[t] = buf[steps & 1][t];
}
