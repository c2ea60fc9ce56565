//===- DeviceModule.h - Accepting IR from any front end -------------------===//

#ifndef CUDACLANG_TRANSFORMS_DEVICEMODULE_H
#define CUDACLANG_TRANSFORMS_DEVICEMODULE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace cudaclang {

inline constexpr llvm::StringLiteral DeviceTriple = "nvptx64-nvidia-cuda";

/// Reads and verifies a .ll or .bc file, "-" being standard input, and gives it
/// to adoptDeviceModule.
llvm::Expected<std::unique_ptr<llvm::Module>>
readDeviceModule(llvm::StringRef Path, llvm::LLVMContext &Context);

/// Gives \p M our triple and data layout, or refuses it if it was made for
/// another target. Shared and constant pointers become 32 bits wide,
/// unless \p M keeps 64-bit ones in memory or passes them to other code.
llvm::Error adoptDeviceModule(llvm::Module &M);

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_DEVICEMODULE_H
