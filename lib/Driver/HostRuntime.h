//===- HostRuntime.h - Linking our run-time code into a host module -------===//

#ifndef CUDACLANG_LIB_DRIVER_HOSTRUNTIME_H
#define CUDACLANG_LIB_DRIVER_HOSTRUNTIME_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace cudaclang {

/// Copies into \p Host what it uses of lib/cudaclang/<Name>.bc. The copies of
/// ordinary definitions are private; inline ones stay shared between objects.
llvm::Error linkHostRuntime(llvm::Module &Host, llvm::StringRef Name);

/// Makes the OpenMP calls in \p Host, if any, use GCC's library.
llvm::Error bridgeOpenMP(llvm::Module &Host);

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_HOSTRUNTIME_H
