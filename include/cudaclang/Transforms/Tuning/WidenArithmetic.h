//===- WidenArithmetic.h - Narrow arithmetic in whole registers -----------===//
//
// Why:      LLVM narrows arithmetic to the bits that are needed, but a GPU has
//           only 32-bit integer units. ptxas then re-extends the operands of
//           each 8- and 16-bit operation.
// Before:   %p = mul i16 %a, 77
//           %s = add i16 %p, %b
// After:    %p = mul i32 (zext %a), 77
//           %s = trunc (add i32 %p, (zext %b)) to i16
// Sound if: always. The low bits of a sum, product or bitwise operation depend
//           only on low bits; other operations get properly extended operands.
// Order:    after the last InstCombine, which would undo it.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_TUNING_WIDENARITHMETIC_H
#define CUDACLANG_TRANSFORMS_TUNING_WIDENARITHMETIC_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class WidenArithmeticPass : public llvm::PassInfoMixin<WidenArithmeticPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_TUNING_WIDENARITHMETIC_H
