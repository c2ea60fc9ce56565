//===- Toolkit.h - The CUDA Toolkit in use --------------------------------===//

#ifndef CUDACLANG_SUPPORT_TOOLKIT_H
#define CUDACLANG_SUPPORT_TOOLKIT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VersionTuple.h"
#include <string>
#include <vector>

namespace cudaclang {

/// Where the parts of one CUDA Toolkit are.
struct Toolkit {
  std::string Root;
  std::string BinDir;
  std::string IncludeDir;
  std::string LibDir;
  std::string LibDevice;
  /// Major, minor and build, as in nvcc's __CUDACC_VER_*__ macros.
  llvm::VersionTuple Version;
  /// The newest PTX that both its ptxas and LLVM know, as in 90 for ISA 9.0.
  unsigned PTXVersion = 0;

  /// Finds the toolkit at \p Root or, if that is empty, where it is installed.
  /// Runs no program.
  static llvm::Expected<Toolkit> find(llvm::StringRef Root = "");

  /// The architectures it compiles for, oldest first, like "sm_90a".
  std::vector<std::string> architectures() const;

  /// What its nvcc compiles for when no architecture is given.
  llvm::StringRef defaultArchitecture() const;

  /// Fails, saying what is supported, unless \p Arch is in architectures().
  llvm::Error checkArchitecture(llvm::StringRef Arch) const;
};

} // namespace cudaclang

#endif // CUDACLANG_SUPPORT_TOOLKIT_H
