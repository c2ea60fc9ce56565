// fp16, bf16 and fp8 arithmetic, and a product on the tensor cores.
#include "check.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

__global__ void arithmetic(const __half2 *in, __half *sum, float *out) {
  __half2 pair = __ldg(in);
  atomicAdd(sum, __shfl_xor_sync(~0u, pair, 1).x);
  out[0] = __high2float(__hfma2(pair, pair, pair));
  out[1] = __nv_bfloat16(3.f) * __nv_bfloat16(pair.x);
  out[2] = float(__nv_fp8_e4m3(1000.f));
  out[3] = hsqrt(pair.y + pair.y + pair.y);
}

__global__ void product(const __half *matrix, float *out) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
  wmma::fill_fragment(c, 1);
  wmma::load_matrix_sync(a, matrix, 16);
  wmma::load_matrix_sync(b, matrix, 16);
  wmma::mma_sync(c, a, b, c);
  wmma::store_matrix_sync(out, c, 16, wmma::mem_row_major);
}

int main() {
  __half *halves = shared_array<__half>(256);
  float *out = shared_array<float>(256);
  halves[0] = 2;
  halves[1] = 3;
  arithmetic<<<1, 32>>>(reinterpret_cast<__half2 *>(halves), halves + 2, out);
  EXPECT(finished() && float(halves[2]) == 64);
  EXPECT(out[0] == 12 && out[1] == 6 && out[2] == 448 && out[3] == 3);

  for (int i = 0; i < 256; ++i)
    halves[i] = i / 16;
  product<<<1, 32>>>(halves, out);
  EXPECT(finished() && out[3 * 16 + 5] == 16 * 3 * 5 + 1);
  return verdict();
}
