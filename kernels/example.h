// What the example programs share: device arrays, test data and checks.
//
// Each program runs its kernels at four sizes, in this order: small and odd,
// medium and even, large and odd, large and even. It prints PASS if the results
// agree with a reference computed on the host.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <vector>

// Declared here because some toolkit packages lack cuda_profiler_api.h.
extern "C" cudaError_t cudaProfilerStart();

inline void require(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::printf("FAIL: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

// An array in device memory. Indexing reads a copy on the host.
template <class T> class Array {
public:
  explicit Array(size_t count) : Array(std::vector<T>(count)) {}
  Array(std::vector<T> values) : host(std::move(values)) {
    require(cudaMalloc(&device, bytes()));
    require(cudaMemcpy(device, host.data(), bytes(), cudaMemcpyHostToDevice));
  }
  Array(const Array &) = delete;
  ~Array() { cudaFree(device); }

  T *data() const { return device; }
  size_t size() const { return host.size(); }
  const T &operator[](size_t i) const { return host[i]; }

  void zero() { require(cudaMemset(device, 0, bytes())); }
  void copyFrom(const Array &other) {
    require(
        cudaMemcpy(device, other.device, bytes(), cudaMemcpyDeviceToDevice));
  }
  void download() {
    require(cudaMemcpy(host.data(), device, bytes(), cudaMemcpyDeviceToHost));
  }

private:
  size_t bytes() const { return host.size() * sizeof(T); }
  std::vector<T> host;
  T *device;
};

// Reproducible values in [low, high).
template <class T> std::vector<T> uniform(size_t count, float low, float high) {
  static unsigned state = 1;
  std::vector<T> values(count);
  for (T &value : values) {
    state = state * 1664525u + 1013904223u;
    value = T(low + (high - low) * ((state >> 12) / 1048576.0f));
  }
  return values;
}

inline int blocks(int count, int size) { return (count + size - 1) / size; }

// Begins a section of cudaclang-bench's report and repeats `launches` in it.
template <class Launches> void measure(Launches launches) {
  cudaProfilerStart();
  for (int i = 0; i < 10; ++i)
    launches();
  require(cudaGetLastError());
  require(cudaDeviceSynchronize());
}

// Compares `result` with `reference(i)`: all of a small array, and a spread of
// a large one that includes both ends.
template <class T, class Reference>
void check(Array<T> &result, double tolerance, Reference reference) {
  result.download();
  size_t count = result.size(), samples = std::min<size_t>(count, 5003);
  for (size_t s = 0; s < samples; ++s) {
    size_t i = s ? s * (count - 1) / (samples - 1) : 0;
    double got = result[i], want = reference(i);
    if (std::fabs(got - want) <= tolerance * (1 + std::fabs(want)))
      continue;
    std::printf("FAIL: element %zu of %zu is %g, expected %g\n", i, count, got,
                want);
    std::exit(1);
  }
}

inline int pass() {
  std::puts("PASS");
  return 0;
}
