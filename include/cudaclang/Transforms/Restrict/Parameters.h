//===- Parameters.h - Restrict parameters among many threads --------------===//
//
// LLVM's noalias also rules out other threads, so it lets a store be deleted or
// forwarded across a barrier. Programs that work under nvcc exchange data
// through restrict pointers in just that way. Scopes on the plain accesses say
// the rest of what restrict promises, and leave each barrier a barrier.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_RESTRICT_PARAMETERS_H
#define CUDACLANG_TRANSFORMS_RESTRICT_PARAMETERS_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

inline constexpr char RestrictPassName[] = "cudaclang-restrict";

/// Before:   define void @k(ptr noalias %p)        ; has a barrier
/// After:    define void @k(ptr "cudaclang-restrict" %p)
///           and no barrier, fence or atomic has scopes.
/// Order:    before the inliner and any pass that asks alias analysis.
class ConfineNoAliasPass : public llvm::PassInfoMixin<ConfineNoAliasPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Before:   store float %v, ptr %p                ; %p is "cudaclang-restrict"
///           %w = load float, ptr %q
/// After:    store float %v, ptr %p, !alias.scope !P
///           %w = load float, ptr %q, !noalias !P
/// Order:    after the function's callees are inlined, and before it is.
class ScopeParametersPass : public llvm::PassInfoMixin<ScopeParametersPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Puts scopes for all the restrict parameters of \p F on its plain accesses.
void scopeRestrictParameters(llvm::Function &F);

/// Before:   define internal void @body(ptr %out, ptr %in)
/// After:    define internal void @body(ptr noalias %out, ptr noalias %in)
/// Sound if: every call passes a pointer that comes from restrict kernel
///           parameters, and the callee can reach those in no other way.
/// Order:    after inlining, and after callees are copied for address spaces.
class PropagateRestrictPass
    : public llvm::PassInfoMixin<PropagateRestrictPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_RESTRICT_PARAMETERS_H
