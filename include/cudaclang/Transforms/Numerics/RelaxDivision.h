//===- RelaxDivision.h - What -prec-div=false asks for --------------------===//
//
// Why:      the back end knows only exact division and the roughest kind, and
//           nvcc's flag selects the one between them.
// Before:   %q = fdiv float %a, %b
//           %r = fdiv float 1.0, %b
// After:    %q = call float @llvm.nvvm.div.full(float %a, float %b)
//           %r = fdiv afn float 1.0, %b          ; rcp.approx
// Sound if: the module's nvvm-reflect-prec-div flag is zero.
// Order:    after inlining has shown which numerators are one, in libdevice
// too.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_NUMERICS_RELAXDIVISION_H
#define CUDACLANG_TRANSFORMS_NUMERICS_RELAXDIVISION_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class RelaxDivisionPass : public llvm::PassInfoMixin<RelaxDivisionPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_NUMERICS_RELAXDIVISION_H
