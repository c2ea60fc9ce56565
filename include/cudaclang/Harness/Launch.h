//===- Launch.h - What to run, as the user described it -------------------===//
//
// docs/harness.md gives the format of launch files.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_HARNESS_LAUNCH_H
#define CUDACLANG_HARNESS_LAUNCH_H

#include "cudaclang/Harness/Document.h"
#include <array>
#include <optional>

namespace cudaclang::harness {

using Dim3 = std::array<uint32_t, 3>;

inline uint64_t volume(const Dim3 &D) { return uint64_t(D[0]) * D[1] * D[2]; }
/// Like "(4, 2, 1)".
std::string toString(const Dim3 &D);

struct Geometry {
  Dim3 Grid = {1, 1, 1};
  Dim3 Block = {1, 1, 1};
  uint32_t SharedBytes = 0;
};

/// The sides of a fast path's guard.
enum class Path { Fast, Original };

struct Launch {
  /// Empty only if this is the one launch in its file.
  std::string Name;
  /// May be empty if the module has one kernel.
  std::string Kernel;
  /// As written; binding checks them and can name the kernel.
  llvm::SmallVector<uint64_t, 3> Grid, Block;
  uint64_t SharedBytes = 0;
  /// A List, or a Map by parameter name.
  Node Arguments;
  /// Maps by name.
  Node Buffers, Globals, Expectations;
  /// Where relative paths start.
  std::string Directory;
  std::optional<Path> ExpectedPath;
  /// The names, like "tile4x4", of just the variants that may run.
  std::optional<std::vector<std::string>> ExpectedVariants;
  /// "block" and parameters, to be compiled as if constant at the launch site.
  std::vector<std::string> Constants;
  /// False for kernels whose results depend on the order of their threads.
  bool Comparable = true;
};

struct LaunchFile {
  std::string Source;
  /// -D, -U, -I and -std= flags.
  std::vector<std::string> Flags;
  std::vector<Launch> Launches;
};

/// Reads the launches in \p Root, whose paths are relative to \p Directory.
llvm::Expected<LaunchFile> parseLaunchFile(const Node &Root,
                                           llvm::StringRef Directory);

/// Gathers the YAML that follows "LAUNCH:" in the comments of a source file,
/// keeping each line's number and column. Empty if there is none.
std::string extractLaunchLines(llvm::StringRef Source);

/// \p File, taken as relative to \p Directory unless it is absolute.
std::string resolvePath(llvm::StringRef Directory, llvm::StringRef File);

} // namespace cudaclang::harness

#endif // CUDACLANG_HARNESS_LAUNCH_H
