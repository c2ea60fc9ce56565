// Assigning an aggregate moves as many bits at once as its alignment allows.

// RUN: %ptx %s && %accesses --count | %lines %s
// RUN: %vary %s

// LAUNCH: grid: 1
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in, 5]
// LAUNCH: launches:
// LAUNCH: - kernel: temporary
// LAUNCH: - kernel: half_changed
// LAUNCH: - kernel: array
// LAUNCH: - kernel: or_zero
// LAUNCH: - kernel: filled
// LAUNCH: - kernel: mixture
// LAUNCH: - kernel: passed
// LAUNCH: - kernel: less_aligned
// LAUNCH: - kernel: large

#include "../Inputs/kernel.h"

template <typename V> static __device__ V &as(float *p, int index) {
  return reinterpret_cast<V *>(p)[index];
}

// CHECK-DAG: temporary: ld.global.v4.32*1 st.global.v4.32*1
KERNEL(temporary) {
  float4 v = as<float4>(in, T);
  __syncthreads();
  as<float4>(out, T) = v;
}

// CHECK-DAG: half_changed: ld.global.v4.32*1 st.global.v4.32*1
KERNEL(half_changed) {
  uint4 v = as<uint4>(in, T);
  v.x += 1;
  v.y ^= n;
  as<uint4>(out, T) = v;
}

// CHECK-DAG: array: ld.global.v4.32*4 st.global.v4.32*4
KERNEL(array) {
  uint4 v[4];
  for (int k = 0; k < 4; ++k)
    v[k] = as<uint4>(in, T + 64 * k);
  for (int k = 0; k < 4; ++k)
    as<uint4>(out, T + 64 * k) = v[3 - k];
}

// CHECK-DAG: or_zero: ld.global.v4.32*1 st.global.v4.32*1
KERNEL(or_zero) {
  as<float4>(out, T) = T < n ? as<float4>(in, T) : make_float4(0, 0, 0, 0);
}

// CHECK-DAG: filled: st.global.v4.32*2
KERNEL(filled) {
  as<float4>(out, T) = float4{};
  __builtin_memset(&as<float4>(out, T + 64), n, sizeof(float4));
}

// CHECK-DAG: mixture: ld.global.v4.32*2 st.global.v4.32*2
struct alignas(16) Record {
  float a;
  short b;
  double c;
  float d[4];
};
KERNEL(mixture) {
  Record r = as<Record>(in, T);
  r.b += n;
  as<Record>(out, T) = r;
}

// CHECK-DAG: passed: ld.global.v4.32*1
// CHECK-DAG: {{.*}}put{{.*}}: st.global.v4.32*1
APART void put(float *p, float4 v) { as<float4>(p, T) = v; }
KERNEL(passed) { put(out, as<float4>(in, T)); }

// CHECK-DAG: less_aligned: ld.global.32*3 st.global.32*3
KERNEL(less_aligned) { as<float3>(out, T) = as<float3>(in, T); }

// A loop, but not one of bytes.
// CHECK-DAG: large: ld.global.32*{{[0-9]+}} st.global.32*{{[0-9]+}}
struct Large {
  float x[203];
};
KERNEL(large) {
  if (T < 4)
    as<Large>(out, T) = as<Large>(in, T);
}
