// Expects 8 ld.shared.v4 on one base register, 1 ld.const, and a tile copy of
// one 128-bit load and one 128-bit store. Legal because j is a multiple of 8,
// so j + k cannot wrap; float4 is 16-byte aligned.

// RUN: %ptx %s && %accesses --count --bases=ld.shared | %lines %s
// CHECK: gep_nbody_tile: ld.const.32*1 ld.global.v4.32*2 ld.shared.v4.32*8 st.global.v4.32*1 st.shared.v4.32*1 bases=1

// RUN: %vary %s
// LAUNCH: grid: 2
// LAUNCH: block: 32
// LAUNCH: shared: 512
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: globals: {softening_sq: 0.1}
// LAUNCH: args: [out, in, 2]

__constant__ float softening_sq;
extern __shared__ float4 tile[];
extern "C" __global__ void gep_nbody_tile(float4 *acc, const float4 *pos,
                                          int tiles) {
  unsigned me = blockIdx.x * blockDim.x + threadIdx.x;
  float4 p = pos[me];
  float ax = 0.0f, ay = 0.0f, az = 0.0f;
#pragma unroll 1
  for (int t = 0; t < tiles; ++t) {
    tile[threadIdx.x] = pos[t * blockDim.x + threadIdx.x];
    __syncthreads();
#pragma unroll 1
    for (unsigned j = 0; j < blockDim.x;
         j += 8) { // blockDim.x is a multiple of 8
#pragma unroll
      for (unsigned k = 0; k < 8; ++k) {
        float4 q = tile[j + k];
        float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
        float inv = rsqrtf(dx * dx + dy * dy + dz * dz + softening_sq);
        float s = q.w * inv * inv * inv;
        ax += dx * s;
        ay += dy * s;
        az += dz * s;
      }
    }
    __syncthreads();
  }
  acc[me] = make_float4(ax, ay, az, 0.0f);
}
