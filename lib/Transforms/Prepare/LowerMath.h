//===- LowerMath.h - Math that NVPTX has no instruction for ---------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_PREPARE_LOWERMATH_H
#define CUDACLANG_LIB_TRANSFORMS_PREPARE_LOWERMATH_H

namespace llvm {
class Module;
} // namespace llvm

namespace cudaclang {

/// Replaces it with simpler intrinsics and with calls to libdevice.
void lowerMath(llvm::Module &M);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_PREPARE_LOWERMATH_H
