// Expects no generic ld/st; 1 st.shared and 2 ld.shared. Legal because arena is
// the only pointer the integer is computed from, so valid accesses stay inside
// it.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: as_align_roundtrip: ld.global.64*1 ld.shared.64*2 st.global.64*1 st.shared.64*1

// RUN: %vary %s
// LAUNCH: grid: 1
// LAUNCH: block: 64
// LAUNCH: shared: 1024
// LAUNCH: buffers:
// LAUNCH:   out: {type: float64, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float64, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in, 5]

extern __shared__ unsigned char arena[];
extern "C" __global__ void as_align_roundtrip(double *out, const double *in,
                                              int header_bytes) {
  unsigned long long at = (unsigned long long)(arena + header_bytes);
  double *vals = (double *)((at + 15) & ~15ull);
  int t = threadIdx.x;
  vals[t] = in[t];
  __syncthreads();
  out[t] = vals[t ^ 1] + vals[t ^ 2];
}
