//===- SkipDeviceBodies.h - Spare the host libraries' device code ---------===//
//
// The host side needs no more of a kernel than its signature, yet instantiating
// the bodies of CUB's kernels would be most of its work on a file that uses
// Thrust. The device side reads them, and reports whatever is wrong with them.
// The user's own bodies are read on both sides, so that the variables they name
// do not draw warnings of being unused.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_FRONTEND_SKIPDEVICEBODIES_H
#define CUDACLANG_LIB_FRONTEND_SKIPDEVICEBODIES_H

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace cudaclang {

/// Makes \p Compiler skip the bodies of kernels and device functions in system
/// headers. The consumer must come before the code generator.
std::unique_ptr<clang::ASTConsumer>
createDeviceBodySkipper(clang::CompilerInstance &Compiler);

} // namespace cudaclang

#endif // CUDACLANG_LIB_FRONTEND_SKIPDEVICEBODIES_H
