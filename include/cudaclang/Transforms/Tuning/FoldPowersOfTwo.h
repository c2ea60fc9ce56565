//===- FoldPowersOfTwo.h - Fold the approximations that are exact ---------===//
//
// Why:      LLVM cannot fold __log2f, __powf or exp2f, whose bits only the
//           hardware knows. Programs use them on constants for the bounds and
//           strides of tree reductions, which then stay rolled and divide.
// Before:   %l = call float @llvm.nvvm.lg2.approx.f(float 16.0)
// After:    4.0; and likewise ex2.approx of a whole number.
// Sound if: the argument and result are normal numbers. The hardware handles
//           the exponent exactly and approximates only the fraction, which is
//           zero here.
// Order:    before and after unrolling.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_TUNING_FOLDPOWERSOFTWO_H
#define CUDACLANG_TRANSFORMS_TUNING_FOLDPOWERSOFTWO_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class FoldPowersOfTwoPass : public llvm::PassInfoMixin<FoldPowersOfTwoPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_TUNING_FOLDPOWERSOFTWO_H
