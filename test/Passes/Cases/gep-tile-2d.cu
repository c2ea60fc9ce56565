// Expects that all 9 ld.shared share one base register. Legal because thread
// indices are at most 1023, so adding 2 cannot wrap.

// RUN: %ptx %s && %accesses --count --bases=ld.shared | %lines %s
// CHECK: gep_tile_2d: ld.global.32*1 ld.shared.32*9 st.global.32*1 st.shared.32*1 bases=1

// RUN: %vary %s
// LAUNCH: grid: 1
// LAUNCH: block: [32, 32]
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in]

extern "C" __global__ void gep_tile_2d(float *out, const float *in) {
  __shared__ float a[32][32];
  a[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  if (threadIdx.x >= 30 || threadIdx.y >= 30)
    return;
  float sum = 0.0f;
#pragma unroll
  for (int i = 0; i < 3; ++i)
#pragma unroll
    for (int j = 0; j < 3; ++j)
      sum += a[threadIdx.x + i][threadIdx.y + j];
  out[threadIdx.y * 32 + threadIdx.x] = sum;
}
