// Expects no generic ld/st; the element uses ld.global and st.global. Legal
// because the restrict table is not written during the kernel, so it holds no
// live shared or local address, and a pointer that is stored through cannot be
// a constant-space one.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: as_batched_pointers: ld.global.32*1 ld.global.nc.64*1 st.global.32*1

// RUN: %vary %s
// LAUNCH: grid: 2
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   rows: {type: pointer, values: [out, in]}
// LAUNCH: args: [rows]

extern "C" __global__ void
as_batched_pointers(float *const *__restrict__ rows) {
  rows[blockIdx.x][threadIdx.x] += 1.0f;
}
