// Expects no generic ld/st. Legal because the source asserts that p is global.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: as_assume_hint: ld.global.32*1 ld.global.64*1 st.global.32*1

// RUN: %vary %s
// LAUNCH: grid: 2
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   rows: {type: pointer, values: [out, in]}
// LAUNCH: args: [rows]

extern "C" __global__ void as_assume_hint(float **rows) {
  float *p = rows[blockIdx.x];
  __builtin_assume(__isGlobal(p));
  p[threadIdx.x] += 1.0f;
}
