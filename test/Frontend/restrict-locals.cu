// Restrict on a local lets gain[0] be read once, wherever the accesses are.
// RUN: cudaclang -arch=sm_90 -ptx --fast-paths=off --explain %s -o %t.ptx 2> %t.log
// RUN: FileCheck %s --implicit-check-not=ld.global --implicit-check-not=.local < %t.ptx
// RUN: FileCheck %s --check-prefix=REMARK < %t.log

// CHECK-LABEL: .entry plain(
// CHECK-COUNT-5: ld.global.nc
extern "C" __global__ void plain(float *o, const float *i, const float *g) {
  // REMARK: [[#@LINE+1]]{{.*}}restrict on 'out' is honoured
  float *__restrict__ out = o;
  const float *__restrict in = i;
  const float *__restrict__ gain = g;
  int t = threadIdx.x;
#pragma unroll
  for (int k = 0; k < 4; ++k)
    out[t + 256 * k] = in[t + 256 * k] * gain[0];
}

template <class T> struct Traits {
  typedef T *__restrict__ Pointer;
};

__device__ void put(float *p, float v) { *p = v; }

template <class T> __device__ void scale(T *o, const T *g) {
  typename Traits<T>::Pointer out = o + threadIdx.x;
  for (int k = 0; k < 4; ++k, out += 256)
    put(out, g[0]);
}

// The qualifier comes from a trait, the pointer moves, and a callee stores.
// CHECK-LABEL: .entry instantiated(
// CHECK: ld.global
extern "C" __global__ void instantiated(float *o, const float *g) {
  scale(o, g);
}

// CHECK-LABEL: .entry captured(
// CHECK: ld.global
extern "C" __global__ void captured(float *o, const float *g) {
  float *__restrict__ out = o;
  auto byValue = [=](int k) { out[k] = g[0]; };
  auto byReference = [&](int k) { out[k] = g[0]; };
  byValue(0);
  byReference(256);
  byValue(512);
  byReference(768);
}

// The promise ends with the block: the second read may see the last store.
// CHECK-LABEL: .entry scoped(
// CHECK: ld.global
// CHECK-COUNT-3: st.global
// CHECK: ld.global
extern "C" __global__ void scoped(float *o, const float *g) {
  {
    const float *__restrict__ gain = g;
    o[0] = *gain;
    o[256] = *gain;
  }
  o[512] = 1;
  o[768] = *g;
}

// Each run of the block makes its own promise, so the buffers may swap.
// CHECK-LABEL: .entry swapped(
// CHECK: ld.global
// CHECK: st.global
// CHECK: ld.global
// CHECK: st.global
extern "C" __global__ void swapped(float *a, float *b, float *c) {
#pragma unroll
  for (int k = 0; k < 2; ++k) {
    const float *__restrict__ in = k ? c : a;
    float *__restrict__ out = k ? a : b;
    *out = *in + 1;
  }
}

// CHECK-LABEL: .entry barrier(
// CHECK: st.global
// CHECK: bar
// CHECK: ld.global.{{[bf]}}32
// CHECK: bar
// CHECK: st.global
extern "C" __global__ void barrier(float *o, float *r) {
  float *__restrict__ slot = o + threadIdx.x;
  *slot = 1;
  __syncthreads();
  r[threadIdx.x] = *slot;
  __syncthreads();
  *slot = 2;
}

// Nor does one run's promise make a load read-only for the whole kernel.
// CHECK-LABEL: .entry ping_pong(
// CHECK: ld.global.{{[bf]}}32
extern "C" __global__ void ping_pong(float *a, float *b, int steps) {
#pragma unroll 1
  for (int k = 0; k < steps; ++k) {
    const float *__restrict__ in = k & 1 ? b : a;
    float *__restrict__ out = k & 1 ? a : b;
    out[threadIdx.x] = in[threadIdx.x] + 1;
  }
}
