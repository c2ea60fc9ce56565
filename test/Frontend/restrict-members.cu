// Restrict on the members of a by-value parameter or of a local.
// RUN: cudaclang -arch=sm_90 -ptx --fast-paths=off --extended-lambda %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=ld.global --implicit-check-not=.local

struct Streams {
  float *__restrict__ out;
  const float *__restrict__ in;
  const float *__restrict__ gain;
};

// CHECK-LABEL: .entry members(
// CHECK-COUNT-5: ld.global.nc
extern "C" __global__ void members(Streams s) {
  int t = threadIdx.x;
#pragma unroll
  for (int k = 0; k < 4; ++k)
    s.out[t + 256 * k] = s.in[t + 256 * k] * s.gain[0];
}

template <class T> struct Storage {
  int tag;
  T *__restrict__ data;
};

template <class T> struct View : Storage<T> {
  int strides[2];
  __device__ T &operator()(int axis, int i) const {
    return this->data[i * strides[axis]];
  }
};

// A member of a base, used in a method, beside an array with a variable index.
// CHECK-LABEL: .entry methods(
// CHECK: ld.global
extern "C" __global__ void methods(const __grid_constant__ View<float> out,
                                   const float *gain, int axis) {
#pragma unroll
  for (int k = 0; k < 4; ++k)
    out(axis, k) = *gain;
}

__device__ void apply(Streams s, int i) { s.out[i] = s.in[i] * s.gain[0]; }

// CHECK-LABEL: .entry built_here(
// CHECK-COUNT-3: ld.global.nc
extern "C" __global__ void built_here(float *o, float *i, float *g) {
  Streams s = {o, i, g};
  apply(s, 0);
  apply(s, 256);
}

// Two views of one array are not told apart.
// CHECK-LABEL: .entry same_array(
// CHECK: ld.global
// CHECK: st.global
// CHECK: ld.global
extern "C" __global__ void same_array(float *p, float *r, int i, int j) {
  Storage<float> a = {0, p}, b = {0, p};
  float first = a.data[i];
  b.data[j] = 1;
  *r = first + a.data[i];
}

template <class Body> __global__ void forEach(Body body) {
  body(threadIdx.x);
  body(threadIdx.x + 256);
}

// CHECK-LABEL: .entry {{.*}}forEach
// CHECK: ld.global.nc
void fill(float *__restrict__ out, const float *gain) {
  forEach<<<1, 256>>>([=] __device__(int i) { out[i] = *gain; });
}
