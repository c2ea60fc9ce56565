//===- Launch.h - What a rewritten launch stub calls ----------------------===//

#ifndef CUDACLANG_RUNTIME_LAUNCH_H
#define CUDACLANG_RUNTIME_LAUNCH_H

#include "cudaclang/Runtime/Mapping.h"
#include <cstddef>

namespace cudaclang::runtime {

/// A kernel with more parameters gets no variants.
constexpr uint32_t MaxParameters = 127;

/// Passed like CUDA's dim3.
struct Dim3 {
  uint32_t X, Y, Z;
};

/// cudaLaunchKernel, or its twin for the per-thread default stream.
using LaunchFunction = int(const void *Kernel, Dim3 Grid, Dim3 Block,
                           void **Arguments, size_t SharedBytes, void *Stream);

/// One kernel's variants, as the compiler lays them down in the host object.
struct Variants {
  LaunchFunction *Launch;
  GuardFunction *Guard;
  const Mapping *Mappings;
  /// Variant N is registered with the CUDA runtime under the address Names + N.
  const char *const *Names;
  const char *KernelName;
  uint32_t NumMappings, NumParameters, PerThreadStream;
};

} // namespace cudaclang::runtime

/// Takes the place of the stub's call to Plan->Launch.
// NOLINTNEXTLINE(readability-identifier-naming): it must not clash with users'.
extern "C" int __cudaclang_launch(const void *Kernel,
                                  cudaclang::runtime::Dim3 Grid,
                                  cudaclang::runtime::Dim3 Block,
                                  void **Arguments, size_t SharedBytes,
                                  void *Stream,
                                  const cudaclang::runtime::Variants *Plan);

#endif // CUDACLANG_RUNTIME_LAUNCH_H
