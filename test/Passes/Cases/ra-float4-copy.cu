// Expects 4 memory accesses, each 128 bits wide; the global load is .nc. Legal
// because float4 is 16-byte aligned; in is restrict and never written.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: ra_float4_copy: ld.global.nc.v4.32*1 ld.shared.v4.32*1 st.global.v4.32*1 st.shared.v4.32*1

// RUN: %vary %s
// LAUNCH: grid: 1
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in]

extern "C" __global__ void ra_float4_copy(float4 *__restrict__ out,
                                          const float4 *__restrict__ in) {
  __shared__ float4 tile[256];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x ^ 1];
}
