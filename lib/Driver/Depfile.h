//===- Depfile.h - Rules for make and Ninja -------------------------------===//

#ifndef CUDACLANG_LIB_DRIVER_DEPFILE_H
#define CUDACLANG_LIB_DRIVER_DEPFILE_H

#include "Settings.h"

namespace cudaclang {

/// The rule that makes \p Target, unless \p Options names another, depend on
/// \p Files. The first file is the source; any may be listed more than once.
std::string formatRule(const RuleOptions &Options, llvm::StringRef Target,
                       llvm::ArrayRef<Dependency> Files);

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_DEPFILE_H
