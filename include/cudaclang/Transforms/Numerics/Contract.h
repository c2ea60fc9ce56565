//===- Contract.h - Decide once which products are fused ------------------===//
//
// Why:      a fused multiply-add rounds once, a product and a sum twice. If
//           the back end or ptxas chose, two copies of one body could round
//           differently, since each sees different pairs.
// Before:   %p = fmul contract float %a, %b
//           %s = fadd contract float %p, %c
// After:    %s = call float @llvm.fma.f32(float %a, float %b, float %c)
//           and no instruction is left with the contract flag, so the rest
//           become add.rn and mul.rn, which ptxas never fuses.
// Sound if: both instructions carry the contract flag.
// Order:    after inlining and full unrolling have exposed the pairs; before
//           any pass that copies a body.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_NUMERICS_CONTRACT_H
#define CUDACLANG_TRANSFORMS_NUMERICS_CONTRACT_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class ContractPass : public llvm::PassInfoMixin<ContractPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_NUMERICS_CONTRACT_H
