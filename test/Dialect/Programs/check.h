// What the self-checking programs share. Each prints PASS or its failures.

#include <cstdio>
#include <cstdlib>

inline int failures;

#define EXPECT(...)                                                            \
  ((__VA_ARGS__)                                                               \
       ? 0                                                                     \
       : (++failures, printf("line %d: %s\n", __LINE__, #__VA_ARGS__)))

/// Zeroed memory that both sides can use.
template <class T> T *shared_array(size_t count) {
  void *memory;
  if (cudaMallocManaged(&memory, count * sizeof(T)) != cudaSuccess)
    exit(2);
  return static_cast<T *>(memset(memory, 0, count * sizeof(T)));
}

inline bool finished() {
  return cudaGetLastError() == cudaSuccess &&
         cudaDeviceSynchronize() == cudaSuccess;
}

inline int verdict() {
  puts(failures ? "FAIL" : "PASS");
  return failures != 0;
}
