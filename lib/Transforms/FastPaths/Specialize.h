//===- Specialize.h - Put launch-site constants into a body ---------------===//
//
// Why:      a constant divisor becomes a multiplication, and a loop over a
//           constant radius or block size can be unrolled.
// Sound if: the guard compares each value with its constant.
// Declines: kernels in which a constant could reach an approximate operation,
//           since LLVM would fold that more exactly than the device computes
//           it.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_FASTPATHS_SPECIALIZE_H
#define CUDACLANG_LIB_TRANSFORMS_FASTPATHS_SPECIALIZE_H

#include "Body.h"
#include "cudaclang/Transforms/FastPaths/Options.h"
#include "llvm/IR/IRBuilder.h"

namespace cudaclang {

/// The hints for \p Kernel, or null if there are none that are safe to use.
const KernelHints *usableHints(const llvm::Function &Kernel,
                               const FastPathOptions &Options);

/// Calls \p Visit for each parameter and read of blockDim that has a hint.
void forEachHinted(llvm::Function &Kernel, const KernelHints &Hints,
                   llvm::function_ref<void(llvm::Value &, int64_t)> Visit);

/// Returns the condition, emitted with \p Builder, that the values which \p
/// Read fetches there are as hinted.
llvm::Value *
specialize(const Body &Fast, const KernelHints &Hints,
           llvm::IRBuilderBase &Builder,
           llvm::function_ref<llvm::Value *(const llvm::Value *)> Read);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_FASTPATHS_SPECIALIZE_H
