//===- MarkReadOnly.h - Find the loads that may be ld.global.nc -----------===//
//
// Why:      ptxas sees no alias facts. It moves a load above a store only if
// the
//           load is ld.global.nc, which needs memory that nothing writes while
//           the kernel runs.
// Before:   %v = load float, ptr addrspace(1) %in
// After:    %v = load float, ptr addrspace(1) %in, !invariant.load !{}
// Sound if: in every kernel that runs the load, either
//           - it is through a restrict parameter that is never written through,
//             and the kernel has no fence; or
//           - restrict parameters set it apart from each of the kernel's
//             writes, and the kernel synchronises only through barriers; or
//           - scopes do so, and the kernel does not synchronise at all, so that
//             a write by another thread would be a race.
// Declines: scopes that hold for one call or one iteration among several.
// Order:    after inlining and PropagateRestrictPass.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_RESTRICT_MARKREADONLY_H
#define CUDACLANG_TRANSFORMS_RESTRICT_MARKREADONLY_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class MarkReadOnlyPass : public llvm::PassInfoMixin<MarkReadOnlyPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_RESTRICT_MARKREADONLY_H
