//===- ReadSizesFirst.h - Read the block size before the block index ------===//
//
// Why:      of the factors of blockIdx.x * blockDim.x, ptxas puts the one that
//           is read first in a uniform register. The size gets there at once
//           and the index slowly, and every thread starts with this product.
// Before:   %i = ctaid.x();  %n = ntid.x()
// After:    %n = ntid.x();   %i = ctaid.x()
// Sound if: always.
// Order:    last.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_TUNING_READSIZESFIRST_H
#define CUDACLANG_TRANSFORMS_TUNING_READSIZESFIRST_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class ReadSizesFirstPass : public llvm::PassInfoMixin<ReadSizesFirstPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_TUNING_READSIZESFIRST_H
