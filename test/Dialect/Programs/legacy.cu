// A program from an old tutorial.
// FLAGS: --legacy-cuda
#include "check.h"
#include <cutil.h>

__global__ void sum(float *out) {
  float value = threadIdx.x;
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_down(value, offset);
  out[0] = __shfl(value, 0);
  out[1] = __popc(__ballot(threadIdx.x % 2)) + __any(threadIdx.x == 3) +
           __all(threadIdx.x == 3);
}

int main(int argc, char **argv) {
  unsigned timer = 0;
  CUT_SAFE_CALL(cutCreateTimer(&timer));
  CUT_SAFE_CALL(cutStartTimer(timer));
  float *out = shared_array<float>(2);
  sum<<<1, 32>>>(out);
  CUT_CHECK_ERROR("sum");
  CUDA_SAFE_CALL(cudaThreadSynchronize());
  cutStopTimer(timer);
  EXPECT(out[0] == 496 && out[1] == 17 && cutGetTimerValue(timer) > 0);
  EXPECT(cutDeleteTimer(timer) && !cutStartTimer(timer));

  cudaDeviceProp properties;
  CUDA_SAFE_CALL(cudaGetDeviceProperties(&properties, 0));
  EXPECT(properties.clockRate > 0 && properties.warpSize == 32);
  CUDA_SAFE_CALL(cudaThreadExit());
  if (verdict())
    return 1;
  CUT_EXIT(argc, argv);
}
