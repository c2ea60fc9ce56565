//===- Unswitch.cpp - Choose a space once for a whole loop ----------------===//

#include "Unswitch.h"
#include "cudaclang/Analysis/Kernel/Geometry.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

static constexpr unsigned MaxInstructions = 2000;

/// Makes \p Branch test the source's own condition where there is one, since
/// several pointers may depend on it.
static void simplifyCondition(BranchInst &Branch, const SimplifyQuery &Query) {
  while (auto *I = dyn_cast<Instruction>(Branch.getCondition())) {
    Value *Simpler;
    if (match(I, m_Select(m_Value(Simpler), m_Zero(), m_One())))
      Branch.swapSuccessors();
    else if (!(Simpler = simplifyInstruction(I, Query)))
      return;
    Branch.setCondition(Simpler);
  }
}

/// Threads must not part on their way to a barrier.
static bool canCopy(const Loop &L, const Value *Condition) {
  bool MayPart = !cudaclang::isKernel(*L.getHeader()->getParent()) ||
                 !cudaclang::LaunchValues().isUniform(Condition);
  unsigned Size = 0;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (++Size > MaxInstructions ||
          (MayPart && isa<CallBase>(I) && cast<CallBase>(I).isConvergent()))
        return false;
  return L.isSafeToClone();
}

static void unswitch(Loop &L, BasicBlock &Preheader,
                     ArrayRef<BranchInst *> Branches) {
  ValueToValueMapTy Copies;
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *Block : L.blocks())
    Copies[Block] = Blocks.emplace_back(
        CloneBasicBlock(Block, Copies, ".else", Block->getParent()));
  remapInstructionsInBlocks(Blocks, Copies);
  SmallVector<Loop::Edge> Exits;
  L.getExitEdges(Exits);
  for (auto [Inside, Outside] : Exits)
    for (PHINode &Phi : Outside->phis()) {
      Value *Result = Phi.getIncomingValueForBlock(Inside),
            *Copy = Copies.lookup(Result);
      Phi.addIncoming(Copy ? Copy : Result, cast<BasicBlock>(Copies[Inside]));
    }

  Value *Condition = Branches.front()->getCondition();
  IRBuilder<> Builder(Preheader.getTerminator());
  Builder.CreateCondBr(Builder.CreateFreeze(Condition), L.getHeader(),
                       cast<BasicBlock>(Copies[L.getHeader()]));
  Preheader.getTerminator()->eraseFromParent();
  for (BranchInst *Branch : Branches)
    if (Branch->getCondition() == Condition) {
      Branch->setCondition(Builder.getTrue());
      cast<BranchInst>(Copies[Branch])->setCondition(Builder.getFalse());
    }
}

void cudaclang::unswitchLoops(Function &F, ArrayRef<BranchInst *> Branches) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  MapVector<Loop *, SmallVector<BranchInst *>> Invariant;
  for (BranchInst *Branch : Branches) {
    simplifyCondition(*Branch, {F.getDataLayout(), &Dominators});
    Loop *L = Loops.getLoopFor(Branch->getParent());
    if (L && L->isInnermost() && L->isLoopInvariant(Branch->getCondition()))
      Invariant[L].push_back(Branch);
  }

  // Inner loops are disjoint, so once all have their shape no analysis is
  // needed.
  SmallVector<std::pair<Loop *, BasicBlock *>> Chosen;
  for (Loop *L : make_first_range(Invariant))
    if (canCopy(*L, Invariant[L].front()->getCondition()))
      if (BasicBlock *Preheader = InsertPreheaderForLoop(
              L, &Dominators, &Loops, nullptr, /*PreserveLCSSA=*/false))
        Chosen.emplace_back(L, Preheader);
  for (auto [L, Preheader] : Chosen)
    formLCSSA(*L, Dominators, &Loops, nullptr);
  for (auto [L, Preheader] : Chosen)
    unswitch(*L, *Preheader, Invariant[L]);
}
