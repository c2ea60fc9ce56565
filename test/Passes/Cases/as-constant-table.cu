// Expects no generic ld/st; 1 ld.global and 1 st.global. Legal because the
// table is filled before launch, so it holds no live shared or local address,
// and a pointer that is stored through cannot be a constant-space one.

// RUN: %ptx %s && %accesses --count | %lines %s
// CHECK: as_constant_table: ld.const.32*1 ld.const.64*1 ld.global.32*1 st.global.32*1

// RUN: %vary %s
// LAUNCH: grid: [1, 2]
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: globals: {fields: [[out, 2], [in, 3]]}
// LAUNCH: args: []

struct Field {
  float *data;
  float gain;
};
__constant__ Field fields[4];
extern "C" __global__ void as_constant_table() {
  const Field &f = fields[blockIdx.y & 3];
  f.data[blockIdx.x * blockDim.x + threadIdx.x] *= f.gain;
}
