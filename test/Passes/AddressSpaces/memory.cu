// Spaces follow pointers through memory, integers and branches.

// RUN: %ptx %s && %accesses | %lines %s
// RUN: %vary %s

// LAUNCH: grid: 1
// LAUNCH: block: 64
// LAUNCH: shared: 2048
// LAUNCH: buffers:
// LAUNCH:   out: {type: float32, shape: 1024}
// LAUNCH:   in: {type: float32, shape: 1024, random: [-1, 1]}
// LAUNCH: args: [out, in, 5]
// LAUNCH: launches:
// LAUNCH: - kernel: kept_in_shared
// LAUNCH: - kernel: swapped
// LAUNCH: - kernel: stepped
// LAUNCH: - kernel: maybe_null
// LAUNCH: - kernel: fits_or_not
// LAUNCH: - kernel: chosen_outside_loop
// LAUNCH: - kernel: chosen_around_barrier
// LAUNCH: - kernel: swapped_spaces
// LAUNCH: - kernel: table_of_spaces
// LAUNCH: - kernel: rounded
// LAUNCH: - kernel: published
// LAUNCH: - kernel: cancelled
// LAUNCH: - {name: fits, kernel: fits_or_not, args: [out, in, 2]}

#include "../Inputs/kernel.h"

// CHECK-DAG: kept_in_shared: ld.global.32 ld.shared.32 ld.shared.64 st.global.32 st.shared.32 {{(st.shared[.v2]*.64 ?)+}}
KERNEL(kept_in_shared) {
  __shared__ float a[256], b[256];
  __shared__ float *tiles[2], *result;
  if (T == 0) {
    tiles[0] = a;
    tiles[1] = b;
    result = out;
  }
  stage(a, in);
  stage(b, in + 256);
  result[T] = tiles[n & 1][T ^ 1];
}

// CHECK-DAG: swapped: ld.global.32 ld.shared.32 st.global.32 st.shared.32
KERNEL(swapped) {
  __shared__ float a[256], b[256];
  float *from = a, *to = b;
  stage(from, in);
  for (int i = 0; i < n; ++i) {
    to[T] = from[T ^ 1] + 1;
    __syncthreads();
    float *old = from;
    from = to;
    to = old;
  }
  out[T] = from[T];
}

// CHECK-DAG: stepped: ld.global.32 ld.shared.32 st.global.32 st.shared.32
KERNEL(stepped) {
  __shared__ float s[256];
  stage(s, in);
  float sum = 0;
  for (float *p = s + T, *end = s + T + 3 * n; p < end; p += 3)
    sum += *p;
  out[T] = sum;
}

// The test for null must see the generic pointer.
// CHECK-DAG: maybe_null: ld.global.32 ld.shared.32 st.global.32 st.shared.32
KERNEL(maybe_null) {
  __shared__ float s[256];
  stage(s, in);
  float *last = nullptr, sum = 0;
#pragma unroll 1
  for (int i = 0; i < n; ++i) {
    if (last)
      sum += *last;
    if (s[T + i] > 0)
      last = s + T + i;
  }
  out[T] = sum;
}

// CHECK-DAG: fits_or_not: ld.global.32 ld.shared.32 st.global.32 st.shared.32
KERNEL(fits_or_not) {
  __shared__ float s[256];
  float *scratch = n < 4 ? s : out + 256;
  scratch[T] = in[T];
  __syncthreads();
  out[T] = scratch[T ^ 1];
}

// CHECK-DAG: chosen_outside_loop: ld.global.32 ld.shared.32 st.global.32 st.shared.32
KERNEL(chosen_outside_loop) {
  __shared__ float s[256];
  stage(s, in);
  const float *p = T % 3 ? s : in + 300;
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += *p++ * i;
  out[T] = sum + *p;
}

// CHECK-DAG: chosen_around_barrier: ld.global.32 ld.shared.32 st.global.32 st.shared.32
KERNEL(chosen_around_barrier) {
  __shared__ float s[256];
  stage(s, in);
  float *mine = T & 1 ? s : in;
  for (int i = 0; i < n; ++i) {
    mine[T] += i;
    __syncthreads();
  }
  float *ours = n > 3 ? s : in;
  for (int i = 0; i < n; ++i) {
    out[T] += ours[T ^ i];
    __syncthreads();
  }
}

// CHECK-DAG: swapped_spaces: ld.global.32 ld.shared.32 st.global.32 st.shared.32
KERNEL(swapped_spaces) {
  __shared__ float s[256];
  float *from = s, *to = out;
  stage(s, in);
#pragma unroll 1
  for (int i = 0; i < n; ++i) {
    to[T] = from[T ^ 1] + 1;
    __syncthreads();
    float *old = from;
    from = to;
    to = old;
  }
}

// CHECK-DAG: table_of_spaces: ld.global.32 ld.shared.32 st.global.32 st.shared.32
KERNEL(table_of_spaces) {
  __shared__ float s[256];
  float *sources[3] = {s, in + 7, s + 64};
  stage(s, in);
  out[T] = sources[(T + n) % 3][T];
}

// CHECK-DAG: rounded: ld.global.32 ld.shared.32 st.global.32 st.shared.32
KERNEL(rounded) {
  extern __shared__ char arena[];
  size_t at = (size_t)(arena + n), unit = 4 << (n & 3);
  size_t padded = at + 1536;
  if (padded % 8)
    padded += 8 - padded % 8;
  float *divided = (float *)((at + 15) / 16 * 16);
  float *masked = (float *)((at + 512 + unit - 1) & ~(unit - 1));
  float *shifted = (float *)((at + 1024 + 7) >> 3 << 3);
  divided[T] = in[T];
  masked[T] = in[T + 1];
  shifted[T] = in[T + 2];
  ((float *)padded)[T] = in[T + 3];
  __syncthreads();
  out[T] = divided[1] + masked[2] + shifted[3] + ((float *)padded)[4];
}

// Declined: this kernel puts a shared address where it then looks.
// CHECK-DAG: published: ld.32 ld.global.32 ld.global.64 st.global.32 st.global.64 st.shared.32
KERNEL(published) {
  __shared__ float s[256];
  float **slots = (float **)(out + 512);
  slots[T] = T & 1 ? s : in + 300;
  stage(s, in);
  out[T] = slots[T ^ 1][T];
  __syncthreads();
  slots[T] = nullptr;
}

// Declined: the shared pointer goes into this address, but cancels out.
// CHECK-DAG: cancelled: ld.32 {{.*}}
APART size_t distance(const float *from, size_t to) {
  return to - (size_t)from;
}
KERNEL(cancelled) {
  __shared__ float s[256];
  stage(s, in);
  out[T] =
      *(float *)((size_t)s + distance(s, (size_t)(in + 300 + T))) + s[T ^ 1];
}
