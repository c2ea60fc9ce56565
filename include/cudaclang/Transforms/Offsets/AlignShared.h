//===- AlignShared.h - Let neighbouring shared accesses merge -------------===//
//
// Why:      four floats in a row are one ld.shared.v4 only if the array is
// known
//           to be aligned, and only we decide where a shared array goes.
// Before:   @tile = addrspace(3) global [256 x float] undef, align 4
// After:    @tile = addrspace(3) global [256 x float] undef, align 16
// Declines: when padding could take a kernel over the limit of shared memory.
// Order:    before alignments are inferred; the back end then merges.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_OFFSETS_ALIGNSHARED_H
#define CUDACLANG_TRANSFORMS_OFFSETS_ALIGNSHARED_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class AlignSharedPass : public llvm::PassInfoMixin<AlignSharedPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_OFFSETS_ALIGNSHARED_H
