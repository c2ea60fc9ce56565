//===- Generator.h - Random kernels, with launches for them ---------------===//
//
// A kernel has defined behaviour and no race when its buffers and rows are
// disjoint. The launches that overlap them are only proposals: the CPU back end
// finds those that race or fault.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_HARNESS_GENERATOR_H
#define CUDACLANG_HARNESS_GENERATOR_H

#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace cudaclang::harness {

struct GeneratedLaunch {
  /// An item of "launches", as one line of YAML.
  std::string Text;
  bool Overlaps = false;
};

struct GeneratedKernel {
  std::string Name;
  std::string Source;
  std::vector<GeneratedLaunch> Launches;
};

/// A seed gives the same kernel on every machine.
GeneratedKernel generateKernel(uint64_t Seed);

/// One file that cudaclang-run takes, with the launches in its comments.
std::string printKernels(llvm::ArrayRef<GeneratedKernel> Kernels);

} // namespace cudaclang::harness

#endif // CUDACLANG_HARNESS_GENERATOR_H
