//===- FuseSigns.h - Add or subtract in one instruction -------------------===//
//
// Why:      LLVM turns a product with (c ? -1 : 1) into a choice between x and
//           -x. In a butterfly that costs an instruction for each element,
//           where the product was free inside a fused multiply-add.
// Before:   %s = select i1 %c, float (fneg %x), float %x
//           %r = fadd float %s, %y
// After:    %r = fma(select(%c, -1.0, 1.0), %x, %y)
// Sound if: always: the product is exact, so both forms round once.
// Order:    after the last InstCombine, which would undo it.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_TUNING_FUSESIGNS_H
#define CUDACLANG_TRANSFORMS_TUNING_FUSESIGNS_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class FuseSignsPass : public llvm::PassInfoMixin<FuseSignsPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_TUNING_FUSESIGNS_H
