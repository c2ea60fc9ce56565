// Expects 5 global loads, all ld.global.nc. Legal because every store goes
// through the restrict pointer out, so nothing read through in or gain is
// modified.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: ra_output_only: ld.global.nc.32*5 st.global.32*4

extern "C" __global__ void ra_output_only(float *__restrict__ out,
                                          const float *in, const float *gain) {
  int t = threadIdx.x;
#pragma unroll
  for (int k = 0; k < 4; ++k)
    out[t + 256 * k] = in[t + 256 * k] * gain[0];
}
