//===- Unroller.h - LLVM's unroller, with the count chosen by us ----------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_TUNING_UNROLLER_H
#define CUDACLANG_LIB_TRANSFORMS_TUNING_UNROLLER_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

namespace cudaclang {

/// Whether \p L accesses an object that \p IsWanted at addresses that unrolling
/// would turn into constants.
bool countsThrough(const llvm::Loop &L,
                   llvm::function_ref<bool(const llvm::Value *)> IsWanted);

class Unroller {
public:
  Unroller(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

  llvm::SmallVector<llvm::Loop *> innerLoopsFirst() const {
    return llvm::to_vector(llvm::reverse(Loops.getLoopsInPreorder()));
  }

  /// About how many machine instructions one iteration is; nothing if the loop
  /// cannot be copied, or if its unroll count has been decided.
  std::optional<uint64_t> size(const llvm::Loop &L) const;

  /// Deletes \p L if \p Count is its trip count. Even a loop that is not
  /// unrolled may have been put in canonical form. \p Remainder is set if a
  /// loop is made for the iterations left over.
  llvm::LoopUnrollResult unroll(llvm::Loop &L, unsigned Count,
                                llvm::Loop **Remainder = nullptr);

  /// Replaces \p L, which must run at most three times, by straight code for
  /// two iterations and for one.
  void unrollUpToThree(llvm::Loop &L);

  llvm::ScalarEvolution &Evolution;

private:
  llvm::LoopInfo &Loops;
  llvm::DominatorTree &Dominators;
  llvm::AssumptionCache &Assumptions;
  llvm::TargetTransformInfo &Target;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_TUNING_UNROLLER_H
