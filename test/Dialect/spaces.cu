// Execution spaces add up over declarations and never choose an overload.
//
// RUN: %program --extended-lambda -w && %t
// RUN: %ptx --extended-lambda -w | FileCheck %s

#include <fstream>
#include <immintrin.h>
#include <stdexcept>

__global__ void declared_first(int *out);

__device__ int lane();
int lane() {
  int id;
  asm("mov.u32 %0, %laneid;" : "=r"(id));
  return id + __popc(id);
}

int both();
__host__ __device__ int both() { return 1; }

template <class T> struct Box {
  __device__ T device() const;
  virtual T host() const { throw std::runtime_error("host only"); }
  constexpr T checked(T x) const { return x < 0 ? throw 0 : x; }
};
template <class T> T Box<T>::device() const { return __syncthreads_count(1); }
template struct Box<int>;

template <class T> __host__ __device__ int kind() { return 1; }
template <> __device__ int kind<char>() { return __clz(0); }
template <class T> __device__ int other();
template <> int other<char>() { return 100; }

template <class T> __global__ void generic(T) {}
template <> void generic(float) {}
template __global__ void generic(char);

// The best match wins, though the caller also has one of its own side.
__device__ int pick(long) { return 0; }
__host__ __device__ int pick(int) { return 1000; }
static_assert(sizeof(pick(1L)) == sizeof(int));

#pragma nv_exec_check_disable
template <class F> __host__ __device__ int apply(F f) { return f(); }

// CHECK-LABEL: .entry _Z14declared_firstPi(
// CHECK:       1135
__global__ void declared_first(int *out) {
  Box<int> box;
  out[0] = both() + kind<char>() + other<char>() + pick(1) + box.checked(2);
  out[1] = lane() + box.device() + apply([] { return threadIdx.x; });
}

int main(int argc, char **) {
  _mm_pause();
  auto on_device = [] __device__() { return __popc(1); };
  if (argc > 5)
    return apply(on_device);
  try {
    Box<int>().host();
  } catch (const std::runtime_error &) {
    return both() + kind<int>() + apply([] { return rand() * 0; }) != 2;
  }
  return 1;
}
