// Expects that the unrolled loop reads peri_col from one base register and dia
// as symbol+offset. Legal because idx is fixed and all other subscripts are
// constants.

// RUN: %ptx %s && %accesses --count --bases=ld.shared | %lines %s
// CHECK: gep_lu_perimeter: ld.global.32*2 ld.shared.32*8 ld.shared.v2.32*7 ld.shared.v4.32*33 st.global.32*1 st.shared.32*2 st.shared.v4.32*4 bases=2

// RUN: %vary %s
// LAUNCH: grid: 2
// LAUNCH: block: 32
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [1, 2]}
// LAUNCH: args: [out, 16]

extern "C" __global__ void gep_lu_perimeter(float *m, int dim) {
  __shared__ float dia[16][16], peri_col[16][16];
  int idx = threadIdx.x - 16; // launched with 32 threads; the upper 16 work
  float *block = m + (blockIdx.x + 1) * 16 * dim;
  if (threadIdx.x >= 16) {
#pragma unroll 1
    for (int r = 0; r < 16; ++r) {
      dia[r][idx] = m[r * dim + idx];
      peri_col[r][idx] = block[r * dim + idx];
    }
  }
  __syncthreads();
  if (threadIdx.x >= 16) {
#pragma unroll
    for (int i = 0; i < 16; ++i) {
#pragma unroll
      for (int j = 0; j < i; ++j)
        peri_col[idx][i] -= peri_col[idx][j] * dia[j][i];
      peri_col[idx][i] /= dia[i][i];
    }
  }
  __syncthreads();
  if (threadIdx.x >= 16) {
#pragma unroll 1
    for (int r = 0; r < 16; ++r)
      block[r * dim + idx] = peri_col[r][idx];
  }
}
