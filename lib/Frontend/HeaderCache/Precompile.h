//===- Precompile.h - Building one layer ----------------------------------===//

#ifndef CUDACLANG_LIB_FRONTEND_HEADERCACHE_PRECOMPILE_H
#define CUDACLANG_LIB_FRONTEND_HEADERCACHE_PRECOMPILE_H

#include "LayerChain.h"

namespace cudaclang {

/// Parses \p Text on top of \p Below, as if it were the file \p Name, and
/// returns the encoded layer.
std::unique_ptr<llvm::MemoryBuffer>
precompile(llvm::StringRef Text, llvm::StringRef Name, const LayerChain &Below,
           const FrontendOptions &Options, Side Which,
           const clang::CompilerInvocation &Invocation);

} // namespace cudaclang

#endif // CUDACLANG_LIB_FRONTEND_HEADERCACHE_PRECOMPILE_H
