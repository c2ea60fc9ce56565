//===- Options.h - How far the fast paths may go --------------------------===//

#ifndef CUDACLANG_TRANSFORMS_FASTPATHS_OPTIONS_H
#define CUDACLANG_TRANSFORMS_FASTPATHS_OPTIONS_H

#include "cudaclang/Transforms/Launch/Hints.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSwitch.h"
#include <optional>

namespace cudaclang {

struct LaunchPlans;

enum class FastPathLevel {
  /// No speculation.
  Off,
  /// Checks inside the kernel only; needs no host code.
  Kernel,
  /// Also variants that the host's launch stub chooses from.
  All,
};

/// Reads the value of --fast-paths.
inline std::optional<FastPathLevel> parseFastPathLevel(llvm::StringRef Name) {
  return llvm::StringSwitch<std::optional<FastPathLevel>>(Name)
      .Case("off", FastPathLevel::Off)
      .Case("kernel", FastPathLevel::Kernel)
      .Case("all", FastPathLevel::All)
      .Default(std::nullopt);
}

struct FastPathOptions {
  FastPathLevel Level = FastPathLevel::Kernel;
  /// -maxrregcount, or zero.
  unsigned MaxRegisters = 0;
  /// How often ptxas has found each kernel's fast path to spill. After once it
  /// gets
  /// a smaller one, and after twice none.
  llvm::StringMap<unsigned> Spills;
  LaunchHints Hints;
  /// Where the plans of launch variants go. Without it none are made.
  LaunchPlans *Plans = nullptr;
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_FASTPATHS_OPTIONS_H
