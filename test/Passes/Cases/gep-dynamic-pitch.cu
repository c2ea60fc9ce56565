// Expects that all 8 ld.shared share one base register. Legal because rows[at]
// is always accessed and shared memory is far below 4 GiB, so at + 7 cannot
// wrap.

// RUN: %ptx %s && %accesses --count --bases=ld.shared | %lines %s
// CHECK: gep_dynamic_pitch: ld.global.32*1 ld.shared.32*8 st.global.32*1 st.shared.32*1 bases=1

// RUN: %vary %s
// LAUNCH: grid: 1
// LAUNCH: block: [16, 4]
// LAUNCH: shared: 512
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in, 19]

extern __shared__ float rows[];
extern "C" __global__ void gep_dynamic_pitch(float *out, const float *in,
                                             unsigned pitch) {
  unsigned at = threadIdx.y * pitch + threadIdx.x;
  rows[at] = in[at];
  __syncthreads();
  if (threadIdx.x + 8 > blockDim.x)
    return;
  float sum = 0.0f;
#pragma unroll
  for (unsigned k = 0; k < 8; ++k)
    sum += rows[at + k];
  out[at] = sum;
}
