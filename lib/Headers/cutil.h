//===- cutil.h - The error checks and timers of the first CUDA SDKs -------===//

#ifndef __CUDACLANG_CUTIL_H
#define __CUDACLANG_CUTIL_H

#ifndef __CUDACLANG_LEGACY__
#error "cutil.h was removed from CUDA; --legacy-cuda supplies it"
#endif

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <vector>

enum CUTBoolean { CUTFalse, CUTTrue };

namespace __cudaclang {

inline void __check(cudaError_t __error, const char *__what, const char *__file,
                    int __line) {
  if (__error == cudaSuccess)
    return;
  fprintf(stderr, "%s:%d: %s: %s\n", __file, __line, __what,
          cudaGetErrorString(__error));
  exit(EXIT_FAILURE);
}

/// Sums, in milliseconds, the spans between its starts and stops.
struct __timer {
  bool __live, __running;
  unsigned __spans;
  double __started, __total;

  static double __now() {
    timespec __time;
    clock_gettime(CLOCK_MONOTONIC, &__time);
    return __time.tv_sec * 1e3 + __time.tv_nsec * 1e-6;
  }
  double __value() const {
    return __total + (__running ? __now() - __started : 0);
  }

  /// Timer N is element N - 1: programs use zero for "none yet".
  static std::vector<__timer> &__all() {
    static std::vector<__timer> __timers;
    return __timers;
  }
  static __timer *__find(unsigned __name) {
    bool __known = __name - 1 < __all().size() && __all()[__name - 1].__live;
    return __known ? &__all()[__name - 1] : 0;
  }
};

} // namespace __cudaclang

inline CUTBoolean cutCreateTimer(unsigned *__name) {
  __cudaclang::__timer __fresh = {true, false, 0, 0, 0};
  __cudaclang::__timer::__all().push_back(__fresh);
  *__name = __cudaclang::__timer::__all().size();
  return CUTTrue;
}

#define __CUDACLANG_TIMER_ACTION(__function, ...)                              \
  inline CUTBoolean __function(unsigned __name) {                              \
    __cudaclang::__timer *__it = __cudaclang::__timer::__find(__name);         \
    if (!__it)                                                                 \
      return CUTFalse;                                                         \
    __VA_ARGS__;                                                               \
    return CUTTrue;                                                            \
  }
__CUDACLANG_TIMER_ACTION(cutDeleteTimer, __it->__live = false)
__CUDACLANG_TIMER_ACTION(cutStartTimer, __it->__running = true,
                         __it->__started = __it->__now())
__CUDACLANG_TIMER_ACTION(cutStopTimer, __it->__total = __it->__value(),
                         __it->__spans += __it->__running,
                         __it->__running = false)
__CUDACLANG_TIMER_ACTION(cutResetTimer, __it->__total = 0, __it->__spans = 0,
                         __it->__started = __it->__now())
#undef __CUDACLANG_TIMER_ACTION

inline float cutGetTimerValue(unsigned __name) {
  __cudaclang::__timer *__it = __cudaclang::__timer::__find(__name);
  return __it ? __it->__value() : 0;
}

inline float cutGetAverageTimerValue(unsigned __name) {
  __cudaclang::__timer *__it = __cudaclang::__timer::__find(__name);
  return __it && __it->__spans ? __it->__total / __it->__spans : 0;
}

// Old programs write these with or without a semicolon.
#define CUDA_SAFE_CALL(__call)                                                 \
  {                                                                            \
    __cudaclang::__check(__call, #__call, __FILE__, __LINE__);                 \
  }
#define CUDA_SAFE_CALL_NO_SYNC CUDA_SAFE_CALL
#define CUT_SAFE_CALL(__call)                                                  \
  if ((__call) != CUTTrue) {                                                   \
    fprintf(stderr, "%s:%d: %s failed\n", __FILE__, __LINE__, #__call);        \
    exit(EXIT_FAILURE);                                                        \
  }
#define CUT_CHECK_ERROR(__message)                                             \
  {                                                                            \
    __cudaclang::__check(cudaGetLastError(), __message, __FILE__, __LINE__);   \
    __cudaclang::__check(cudaDeviceSynchronize(), __message, __FILE__,         \
                         __LINE__);                                            \
  }
#define CUT_DEVICE_INIT(...) CUDA_SAFE_CALL(cudaSetDevice(0))
#define CUT_EXIT(...) exit(EXIT_SUCCESS);

#endif // __CUDACLANG_CUTIL_H
