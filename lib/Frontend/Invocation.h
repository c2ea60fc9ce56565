//===- Invocation.h - From our options to Clang's -------------------------===//

#ifndef CUDACLANG_LIB_FRONTEND_INVOCATION_H
#define CUDACLANG_LIB_FRONTEND_INVOCATION_H

#include "cudaclang/Frontend/Frontend.h"

namespace cudaclang {

/// Settles everything about how Clang reads one side of a file.
llvm::Expected<std::shared_ptr<clang::CompilerInvocation>>
createInvocation(const FrontendOptions &Options, Side Which,
                 llvm::raw_ostream &Diagnostics);

} // namespace cudaclang

#endif // CUDACLANG_LIB_FRONTEND_INVOCATION_H
