// Error checks, test data and the host reference shared by the hazard programs.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <vector>

using Words = std::vector<unsigned>;

#define REQUIRE(cond, ...)                                                     \
  do {                                                                         \
    if (!(cond)) {                                                             \
      std::printf("FAIL " __VA_ARGS__);                                        \
      std::printf(" (%s:%d)\n", __FILE__, __LINE__);                           \
      std::exit(1);                                                            \
    }                                                                          \
  } while (0)

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t status_ = (call);                                              \
    REQUIRE(status_ == cudaSuccess, "%s: %s", #call,                           \
            cudaGetErrorName(status_));                                        \
  } while (0)

#define CHECK_DRIVER(call)                                                     \
  do {                                                                         \
    int status_ = (call);                                                      \
    REQUIRE(status_ == 0, "%s: driver error %d", #call, status_);              \
  } while (0)

// Reports launch errors, then execution errors.
#define FINISH()                                                               \
  do {                                                                         \
    CHECK(cudaGetLastError());                                                 \
    CHECK(cudaDeviceSynchronize());                                            \
  } while (0)

// Hides a value from constant propagation on the host.
template <class T> T opaque(T value) {
  volatile T copy = value;
  return copy;
}

// Reproducible values in 1..1000.
inline Words pattern(size_t count, unsigned seed) {
  Words words(count);
  for (unsigned &word : words) {
    seed = seed * 1664525u + 1013904223u;
    word = (seed >> 8) % 1000 + 1;
  }
  return words;
}

inline void put(unsigned *device, const Words &words) {
  CHECK(cudaMemcpy(device, words.data(), words.size() * sizeof(unsigned),
                   cudaMemcpyHostToDevice));
  CHECK(cudaDeviceSynchronize());
}

inline unsigned *upload(const Words &words) {
  unsigned *device = nullptr;
  CHECK(cudaMalloc((void **)&device, words.size() * sizeof(unsigned)));
  put(device, words);
  return device;
}

// Waits for the device, then compares its memory with `want`.
inline void expect(const char *what, const unsigned *device,
                   const Words &want) {
  FINISH();
  Words got(want.size());
  CHECK(cudaMemcpy(got.data(), device, got.size() * sizeof(unsigned),
                   cudaMemcpyDeviceToHost));
  for (size_t i = 0; i < want.size(); ++i)
    REQUIRE(got[i] == want[i], "%s: word %zu is %u, expected %u", what, i,
            got[i], want[i]);
}

// Reference for the kernel most programs use: thread i folds row i of `a` into
// the middle of row i of `out`. If that word lies in row i of `a`, the loop
// reads its own partial sum. No thread touches another's row, so nothing races.
inline void foldOnHost(unsigned *out, const unsigned *a, int rows, int n) {
  for (int i = 0; i < rows; ++i)
    for (int k = 0; k < n; ++k)
      out[i * n + n / 2] += a[i * n + k] * (k + 1);
}

inline int pass() {
  std::puts("PASS");
  return 0;
}
