//===- ResolveSpaces.h - Give each access its address space ---------------===//
//
// Why:      a generic access needs a 64-bit address, is routed at run time, and
//           may alias every other space.
// Before:   %p = load ptr, ptr %slot           ; only ever holds &tile[0]
//           %q = getelementptr float, ptr %p, i32 %i
//           %v = load float, ptr %q
// After:    %s = addrspacecast ptr %p to ptr addrspace(3)
//           %q = getelementptr float, ptr addrspace(3) %s, i32 %i
//           %v = load float, ptr addrspace(3) %q
// Sound if: PointerOrigins finds one space, or the program assumes one. A
// callee
//           that is used with several spaces is copied for each; an access
//           through a select or phi of several becomes a branch, which is
//           taken out of its loop if it can be.
// Declines: accesses whose space is decided by data, with a remark.
// Order:    after inlining and before the scalar passes, whose alias analysis
// it
//           helps; again, as Final, when no pass is left to merge branches.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_ADDRESSSPACES_RESOLVESPACES_H
#define CUDACLANG_TRANSFORMS_ADDRESSSPACES_RESOLVESPACES_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

inline constexpr char AddressSpacesPassName[] = "cudaclang-address-spaces";

struct ResolveSpacesOptions {
  /// Also does what would hinder later passes, which is branching and naming
  /// the local space, and reports the accesses that stay generic.
  bool Final = true;
};

class ResolveSpacesPass : public llvm::PassInfoMixin<ResolveSpacesPass> {
public:
  explicit ResolveSpacesPass(ResolveSpacesOptions Options = {})
      : Options(Options) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);

private:
  ResolveSpacesOptions Options;
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_ADDRESSSPACES_RESOLVESPACES_H
