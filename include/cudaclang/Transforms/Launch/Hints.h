//===- Hints.h - Constants at a kernel's launch sites ---------------------===//

#ifndef CUDACLANG_TRANSFORMS_LAUNCH_HINTS_H
#define CUDACLANG_TRANSFORMS_LAUNCH_HINTS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include <array>
#include <cstdint>
#include <optional>

namespace llvm {
class Module;
} // namespace llvm

namespace cudaclang {

/// What all the launches of a kernel in one file agree on. Other files, and
/// launches by address, may not, so each use is checked at run time.
struct KernelHints {
  std::array<std::optional<uint32_t>, 3> BlockSize;
  /// By parameter; only integers have any.
  llvm::SmallVector<std::optional<int64_t>> Arguments;
};

/// By the name of the kernel in the device module.
using LaunchHints = llvm::StringMap<KernelHints>;

/// \p Host has not been optimised, and is only read.
LaunchHints collectLaunchHints(const llvm::Module &Host);

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_LAUNCH_HINTS_H
