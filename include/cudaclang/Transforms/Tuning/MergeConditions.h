//===- MergeConditions.h - One branch for a chain of cheap tests ----------===//
//
// Why:      ptxas predicates the code under one branch, so that its loads can
//           overlap their neighbours', but not code under two. LLVM keeps the
//           branches of a && b as soon as b takes more than one instruction.
// Before:   if (x >= 0) if (x < w - 1) body
// After:    if (x >= 0 & x < w - 1) body
// Sound if: the later test can run when the earlier fails, which LLVM checks.
// Declines: tests that are long, or that divide or call.
// Order:    before unrolling.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_TUNING_MERGECONDITIONS_H
#define CUDACLANG_TRANSFORMS_TUNING_MERGECONDITIONS_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class MergeConditionsPass : public llvm::PassInfoMixin<MergeConditionsPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_TUNING_MERGECONDITIONS_H
