//===- ScopeRestrictObjects.h - Restrict on locals, members and captures --===//
//
// Why:      IR has restrict for parameters alone, so `float *__restrict__ p`
//           as a local, a member or a capture leaves loads pinned behind
//           stores.
// Before:   %p = alloca ptr, !cudaclang.restrict !{!""}
//           %v = load float, ptr %based.on.p
//           store float %v, ptr %other
// After:    %v = load float, ptr %based.on.p, !alias.scope !P
//           store float %v, ptr %other, !noalias !P
// Sound if: the program keeps the promise of C11 6.7.3.1. That holds while the
//           block that declares the object runs, so only accesses inside its
//           lifetime get scopes. Calls, atomics and volatile accesses get none,
//           so nothing crosses a barrier or a fence.
// Declines: an object whose address escapes, with a remark.
// Order:    before SROA, which would dissolve the marked objects, and after
//           noalias parameters have been made safe to inline.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_RESTRICT_SCOPERESTRICTOBJECTS_H
#define CUDACLANG_TRANSFORMS_RESTRICT_SCOPERESTRICTOBJECTS_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

/// Names metadata on an alloca, or an attribute on a byval parameter. Its
/// string lists the offsets of restrict members, like "0,8", and is empty if
/// the object is itself a restrict pointer.
inline constexpr llvm::StringLiteral RestrictMark = "cudaclang.restrict";

/// In one function, restrict pointers past this number are ordinary pointers.
inline constexpr unsigned MaxRestrictPointers = 64;

/// Leaves functions without marks as they are. In the others it inlines the
/// calls that take pointers, because members are mostly used in methods.
class ScopeRestrictObjectsPass
    : public llvm::PassInfoMixin<ScopeRestrictObjectsPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_RESTRICT_SCOPERESTRICTOBJECTS_H
