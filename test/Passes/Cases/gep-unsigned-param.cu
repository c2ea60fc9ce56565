// Expects that all 9 ld.shared share one base register. Legal because a[x][y]
// is always read, so x and y are below 32 and adding 2 cannot wrap.

// RUN: %ptx %s && %accesses --count --bases=ld.shared | %lines %s
// CHECK: gep_unsigned_param: ld.global.32*1 ld.shared.32*9 st.global.32*1 st.shared.32*1 bases=1

// RUN: %vary %s
// LAUNCH: grid: 1
// LAUNCH: block: [32, 8]
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in, 3, 29]

extern "C" __global__ void gep_unsigned_param(float *out, const float *in,
                                              unsigned x, unsigned y) {
  __shared__ float a[32][32];
  a[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  float sum = 0.0f;
#pragma unroll
  for (unsigned i = 0; i < 3; ++i)
#pragma unroll
    for (unsigned j = 0; j < 3; ++j)
      sum += a[x + i][y + j];
  out[threadIdx.y * 32 + threadIdx.x] = sum;
}
