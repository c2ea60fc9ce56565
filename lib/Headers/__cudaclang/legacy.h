//===- legacy.h - What the toolkit has removed ----------------------------===//
//
// With --legacy-cuda this supplies it. Without, it declares overloads that lose
// to any that the program writes itself, and whose use names the flag.
//
//===----------------------------------------------------------------------===//

#ifndef __CUDACLANG_LEGACY_H
#define __CUDACLANG_LEGACY_H

#ifdef __CUDACLANG_LEGACY__

#define __CUDACLANG_RENAMED(__old, __new)                                      \
  template <class... _Arguments> cudaError_t __old(_Arguments... __given) {    \
    return __new(__given...);                                                  \
  }
#define __CUDACLANG_SHUFFLE(__name)                                            \
  template <class _T>                                                          \
  __device__ auto __name(_T __value, int __lane, int __width = 32)             \
      -> __decltype(__name##_sync(0, __value, __lane)) {                       \
    return __name##_sync(__activemask(), __value, __lane, __width);            \
  }

/// The properties, with the fields that CUDA 13 made attributes.
struct cudaDeviceProp : __cudaclang_device_prop {
#if CUDART_VERSION >= 13000
  int clockRate, memoryClockRate, computeMode, deviceOverlap;
  int kernelExecTimeoutEnabled, singleToDoublePrecisionPerfRatio;
#endif
};

#if CUDART_VERSION >= 13000
inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp *__all, int __id) {
  cudaError_t __error = cudaGetDeviceProperties(
      static_cast<__cudaclang_device_prop *>(__all), __id);
  if (__error != cudaSuccess)
    return __error;
  cudaDeviceGetAttribute(&__all->clockRate, cudaDevAttrClockRate, __id);
  cudaDeviceGetAttribute(&__all->memoryClockRate, cudaDevAttrMemoryClockRate,
                         __id);
  cudaDeviceGetAttribute(&__all->computeMode, cudaDevAttrComputeMode, __id);
  cudaDeviceGetAttribute(&__all->deviceOverlap, cudaDevAttrGpuOverlap, __id);
  cudaDeviceGetAttribute(&__all->kernelExecTimeoutEnabled,
                         cudaDevAttrKernelExecTimeout, __id);
  return cudaDeviceGetAttribute(&__all->singleToDoublePrecisionPerfRatio,
                                cudaDevAttrSingleToDoublePrecisionPerfRatio,
                                __id);
}
#endif

#else

#define __CUDACLANG_REMOVED                                                    \
  __attribute__((__unavailable__("removed from CUDA; --legacy-cuda supplies "  \
                                 "it")))
#define __CUDACLANG_RENAMED(__old, __new)                                      \
  template <class = void> cudaError_t __old(...) __CUDACLANG_REMOVED;
#define __CUDACLANG_SHUFFLE(__name)                                            \
  template <class _T> __device__ _T __name(_T, ...) __CUDACLANG_REMOVED;

// The toolkit still declares the votes, though these GPUs lack them.
#if __CUDA_ARCH__ >= 700
extern "C" __device__ int __all(int) __CUDACLANG_REMOVED;
extern "C" __device__ int __any(int) __CUDACLANG_REMOVED;
extern "C" __device__ unsigned __ballot(int) __CUDACLANG_REMOVED;
#endif

#endif // __CUDACLANG_LEGACY__

#if CUDART_VERSION >= 13000
__CUDACLANG_RENAMED(cudaThreadSynchronize, cudaDeviceSynchronize)
__CUDACLANG_RENAMED(cudaThreadExit, cudaDeviceReset)
__CUDACLANG_RENAMED(cudaThreadSetLimit, cudaDeviceSetLimit)
__CUDACLANG_RENAMED(cudaThreadGetLimit, cudaDeviceGetLimit)
__CUDACLANG_RENAMED(cudaThreadSetCacheConfig, cudaDeviceSetCacheConfig)
__CUDACLANG_RENAMED(cudaThreadGetCacheConfig, cudaDeviceGetCacheConfig)
#endif

#if __CUDA_ARCH__ >= 700
__CUDACLANG_SHUFFLE(__shfl)
__CUDACLANG_SHUFFLE(__shfl_up)
__CUDACLANG_SHUFFLE(__shfl_down)
__CUDACLANG_SHUFFLE(__shfl_xor)
#endif

#undef __CUDACLANG_REMOVED
#undef __CUDACLANG_RENAMED
#undef __CUDACLANG_SHUFFLE

#endif // __CUDACLANG_LEGACY_H
