//===- SplitGEP.h - One base register, many immediates --------------------===//
//
// Why:      ld and st add an immediate for free, but unrolled subscripts like
//           a[x + i][y + j] hide their constants inside the index arithmetic.
// Before:   %j = add i32 %x, 1
//           %q = getelementptr float, ptr addrspace(3) @a, i32 %j
// After:    %q = getelementptr i8, ptr addrspace(3) %p, i32 4      ; %p is
// &a[x] Sound if: the two addresses differ by that constant. Shared and
// constant memory
//           are far smaller than 4 GiB, so there the low 32 bits decide and an
//           index may wrap. Elsewhere flags or ranges must show that it does
//           not.
// Declines: an index into global memory that may wrap, with a remark.
// Order:    after unrolling, and after the last InstCombine, which would merge
//           the GEPs again.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_OFFSETS_SPLITGEP_H
#define CUDACLANG_TRANSFORMS_OFFSETS_SPLITGEP_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class SplitGEPPass : public llvm::PassInfoMixin<SplitGEPPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_OFFSETS_SPLITGEP_H
