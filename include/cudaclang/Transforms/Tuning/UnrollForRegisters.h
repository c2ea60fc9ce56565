//===- UnrollForRegisters.h - Keep a thread's arrays out of memory --------===//
//
// Why:      registers cannot be indexed, so one variable subscript puts a whole
//           array in local memory, which is as slow as global memory. LLVM's
//           limits on unrolling suit a CPU, whose stack is cheap.
// Before:   float t[64]; for (i = 0; i < 64; ++i) t[i] = ...
// After:    t0 = ...; t1 = ...; and so on, in registers.
//           A loop marked "#pragma unroll" gets a larger allowance too.
// Sound if: always.
// Declines: loops whose trip count is unknown or that the user keeps rolled,
//           arrays too large for the registers, and growth past a budget.
// Order:    after inlining; before contraction, which then sees the products
//           that went through the array, as nvcc's does.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_TUNING_UNROLLFORREGISTERS_H
#define CUDACLANG_TRANSFORMS_TUNING_UNROLLFORREGISTERS_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class UnrollForRegistersPass
    : public llvm::PassInfoMixin<UnrollForRegistersPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_TUNING_UNROLLFORREGISTERS_H
