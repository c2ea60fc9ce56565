//===- KeepStridedIndices.h - No pointers for a loop that runs once -------===//
//
// Why:      the back end's strength reduction gives each array of a loop its
//           own 64-bit pointer, to save a multiplication in each trip. A loop
//           that strides by the block or grid often runs once, and a GPU forms
//           base + 4 * i in one instruction anyway.
// Before:   %i = phi [%first, ...], [%next, ...]
// After:    %i = phi [%first, ...], [freeze %next, ...]
//           The freeze costs nothing, and hides the progression.
// Sound if: always.
// Order:    last.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_TUNING_KEEPSTRIDEDINDICES_H
#define CUDACLANG_TRANSFORMS_TUNING_KEEPSTRIDEDINDICES_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class KeepStridedIndicesPass
    : public llvm::PassInfoMixin<KeepStridedIndicesPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_TUNING_KEEPSTRIDEDINDICES_H
