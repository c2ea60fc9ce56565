// Spaces follow pointers into and out of calls.

// RUN: %ptx %s && %accesses | %lines %s
// RUN: %ptx %s -rdc=true && %accesses | %lines %s --check-prefixes=CHECK,RDC
// RUN: %vary %s

// LAUNCH: grid: 1
// LAUNCH: block: 64
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in, 5]
// LAUNCH: launches:
// LAUNCH: - kernel: returned
// LAUNCH: - kernel: by_reference
// LAUNCH: - kernel: by_value
// LAUNCH: - kernel: struct_returned
// LAUNCH: - kernel: recursive
// LAUNCH: - kernel: three_deep
// LAUNCH: - kernel: atomics
// LAUNCH: - kernel: calls_visible

#include "../Inputs/kernel.h"

// CHECK-DAG: returned: ld.global.32 ld.shared.32 st.global.32 st.shared.32
APART float *pick(float *a, int i) { return a + 2 * i; }
KERNEL(returned) {
  __shared__ float s[256];
  stage(s, in);
  *pick(out, T) = *pick(s, T + n);
}

// The fields of a struct are told apart.
// CHECK-DAG: {{.*}}both{{.*}}: ld.global.32 ld.shared.32
// CHECK-DAG: by_reference: ld.global.32 st.global.32 st.shared.32
struct Two {
  float *near;
  const float *far;
  int size;
};
APART float both(const Two &two, int i) {
  return two.near[i] + two.far[i % two.size];
}
KERNEL(by_reference) {
  __shared__ float s[256];
  stage(s, in);
  out[T] = both({s, in, n}, T);
}

// CHECK-DAG: {{.*}}element{{.*}}_shared: ld.shared.32
// CHECK-DAG: {{.*}}element{{.*}}_global: ld.global.32
struct View {
  float *data;
  int size;
};
APART float element(View view, int i) { return view.data[i % view.size]; }
KERNEL(by_value) {
  __shared__ float s[256];
  stage(s, in);
  out[T] = element({s, n}, T) - element({in + 9, n}, T);
}

// CHECK-DAG: struct_returned: ld.global.32 ld.shared.32 st.global.32 st.shared.32
APART View skip(float *data, int n) { return {data + n, n}; }
KERNEL(struct_returned) {
  __shared__ float s[256];
  stage(s, in);
  View view = skip(s, n);
  out[T] = view.data[view.size + T];
}

// CHECK-DAG: {{.*}}product{{.*}}_shared: ld.shared.32
// CHECK-DAG: {{.*}}product{{.*}}_global: ld.global.32
APART float product(const float *p, int n) {
  return n <= 1 ? p[0] : product(p, n / 2) * product(p + n / 2, n - n / 2);
}
KERNEL(recursive) {
  __shared__ float s[256];
  stage(s, in);
  out[T] = product(s + T, n) + product(in + 300, n);
}

// CHECK-DAG: {{.*}}third{{.*}}_shared: ld.shared.32
// CHECK-DAG: {{.*}}third{{.*}}_global: ld.global.32
// CHECK-DAG: {{.*}}third{{.*}}_constant: ld.const.32
__constant__ float table[128] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
APART float third(const float *p) { return p[T]; }
APART float second(const float *p) { return third(p) * third(p + 1); }
APART float first(const float *p) { return second(p) - second(p + 7); }
KERNEL(three_deep) {
  __shared__ float s[256];
  stage(s, in);
  out[T] = first(s) + first(in + 300) + first(table);
}

// CHECK-DAG: {{.*}}count{{.*}}_shared: {{atom.[a-z.]*shared[a-z.]*32 atom.[a-z.]*shared[a-z.]*32}}
// CHECK-DAG: {{.*}}count{{.*}}_global: {{atom.[a-z.]*global[a-z.]*32 atom.[a-z.]*global[a-z.]*32}}
APART void count(int *counters) {
  atomicAdd(counters, 1);
  atomicCAS(counters + 1, 0, 7);
}
KERNEL(atomics) {
  __shared__ int s[64];
  s[T] = 0;
  __syncthreads();
  count(s);
  count((int *)out);
  __syncthreads();
  out[T + 2] = s[T];
}

// Other files may pass anything to a visible function, so ours call a copy.
// RDC-DAG:   _Z7visiblePKf: ld.32
// CHECK-DAG: _Z7visiblePKf{{.*}}: ld.shared.32
__device__ __noinline__ float visible(const float *p) { return p[T ^ 1]; }
KERNEL(calls_visible) {
  __shared__ float s[256];
  stage(s, in);
  out[T] = visible(s);
}
