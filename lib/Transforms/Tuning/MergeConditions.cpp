//===- MergeConditions.cpp - One branch for a chain of cheap tests --------===//

#include "cudaclang/Transforms/Tuning/MergeConditions.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace cudaclang;

static constexpr unsigned LongestTest = 8;

static bool isCheap(const Instruction &I) {
  return isa<BranchInst, CmpInst, SelectInst, SExtInst, ZExtInst, TruncInst,
             FreezeInst, MinMaxIntrinsic>(I) ||
         (I.isBinaryOp() && I.getType()->isIntegerTy() && !I.isIntDivRem());
}

/// A branch that carries metadata is a loop's, a guard's or a hint.
static BranchInst *plainTest(BasicBlock *Block) {
  auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
  return Branch && Branch->isConditional() &&
                 !Branch->hasMetadataOtherThanDebugLoc()
             ? Branch
             : nullptr;
}

PreservedAnalyses MergeConditionsPass::run(Function &F,
                                           FunctionAnalysisManager &) {
  bool Changed = false;
  for (BasicBlock *Block : ReversePostOrderTraversal(&F)) {
    BasicBlock *Before = Block->getSinglePredecessor();
    BranchInst *Test = plainTest(Block);
    if (Test && Before && plainTest(Before) && all_of(*Block, isCheap) &&
        foldBranchToCommonDest(Test, nullptr, nullptr, nullptr, LongestTest)) {
      DeleteDeadBlock(Block);
      Changed = true;
    }
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
