//===- GuardMarker.h - How to find a guard in the final IR ----------------===//

#ifndef CUDACLANG_TRANSFORMS_FASTPATHS_GUARDMARKER_H
#define CUDACLANG_TRANSFORMS_FASTPATHS_GUARDMARKER_H

#include "llvm/IR/Instructions.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ProfDataUtils.h"

namespace cudaclang {

/// Metadata on a branch that chooses between a fast path and the original code.
constexpr llvm::StringLiteral GuardMetadata = "cudaclang.guard";

/// The first successor of \p Branch is the fast one. Passes may swap them, so
/// that is recorded in the weights, which follow.
inline void markAsGuard(llvm::BranchInst &Branch) {
  llvm::LLVMContext &Context = Branch.getContext();
  Branch.setMetadata(GuardMetadata, llvm::MDNode::get(Context, {}));
  Branch.setMetadata(llvm::LLVMContext::MD_prof,
                     llvm::MDBuilder(Context).createBranchWeights(2, 1));
}

/// The value of its condition for which \p Guard takes the fast path.
inline bool isFastWhenTrue(const llvm::BranchInst &Guard) {
  uint64_t IfTrue, IfFalse;
  return !llvm::extractBranchWeights(Guard, IfTrue, IfFalse) ||
         IfTrue > IfFalse;
}

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_FASTPATHS_GUARDMARKER_H
