// Expects no generic ld/st; 2 ld.shared and 2 ld.global. Legal because each arm
// of the source reads one known space; the loads stay conditional.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: as_mixed_select: ld.global.32*2 ld.shared.32*2 st.global.32*1 st.shared.32*1

// RUN: %vary %s
// LAUNCH: grid: 2
// LAUNCH: block: 256
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in]

extern "C" __global__ void as_mixed_select(float *out, const float *in) {
  __shared__ float tile[256];
  int t = threadIdx.x, g = blockIdx.x * 256 + t;
  tile[t] = in[g];
  __syncthreads();
  float right;
  if (t < 255)
    right = tile[t + 1];
  else
    right = in[g + 1];
  out[g] = right - tile[t];
}
