//===- Toolkit.h - The CUDA Toolkit in use --------------------------------===//

#ifndef CUDACLANG_SUPPORT_TOOLKIT_H
#define CUDACLANG_SUPPORT_TOOLKIT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VersionTuple.h"
#include <string>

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
  static llvm::Expected<Toolkit> find(llvm::StringRef Root = "");
};

} // namespace cudaclang

#endif // CUDACLANG_SUPPORT_TOOLKIT_H
