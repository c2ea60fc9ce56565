// What the tests that are also run have in common. Each kernel runs as one
// block of 64 threads, on buffers of 1,024 floats.

#define KERNEL(Name)                                                           \
  extern "C" __global__ void Name(float *out, float *in, int n)
#define APART static __device__ __noinline__
#define T threadIdx.x

/// Fills 256 floats and waits for the block.
static __device__ __forceinline__ void stage(float *tile, const float *in) {
#pragma unroll 1
  for (unsigned i = T; i < 256; i += 64)
    tile[i] = in[i];
  __syncthreads();
}
