//===- Unroller.cpp - LLVM's unroller, with the count chosen by us --------===//

#include "Unroller.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace cudaclang;

/// Whether \p Index varies with \p L and is made of constants and counters
/// alone, so that unrolling can fold it.
static bool foldsWhenUnrolled(Value *Index, const Loop &L) {
  constexpr size_t MostValues = 32;
  SmallSetVector<Value *, 16> Parts;
  Parts.insert(Index);
  bool Varies = false;
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    if (isa<Constant, AllocaInst>(Parts[Next]))
      continue;
    auto *I = dyn_cast<Instruction>(Parts[Next]);
    if (!I || isa<CallBase>(I) || Parts.size() > MostValues)
      return false;
    if (auto *Load = dyn_cast<LoadInst>(I)) {
      Value *Table = getUnderlyingObject(Load->getPointerOperand());
      auto *Global = dyn_cast<GlobalVariable>(Table);
      if (Global ? !Global->isConstant() : !isa<AllocaInst>(Table))
        return false;
    }
    Varies |= isa<PHINode>(I) && I->getParent() == L.getHeader();
    Parts.insert_range(I->operand_values());
  }
  return Varies;
}

bool cudaclang::countsThrough(const Loop &L,
                              function_ref<bool(const Value *)> IsWanted) {
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (Value *Address = getLoadStorePointerOperand(&I))
        if (IsWanted(getUnderlyingObjectAggressive(Address)) &&
            foldsWhenUnrolled(Address, L))
          return true;
  return false;
}

Unroller::Unroller(Function &F, FunctionAnalysisManager &Analyses)
    : Evolution(Analyses.getResult<ScalarEvolutionAnalysis>(F)),
      Loops(Analyses.getResult<LoopAnalysis>(F)),
      Dominators(Analyses.getResult<DominatorTreeAnalysis>(F)),
      Assumptions(Analyses.getResult<AssumptionAnalysis>(F)),
      Target(Analyses.getResult<TargetIRAnalysis>(F)) {}

std::optional<uint64_t> Unroller::size(const Loop &L) const {
  if ((hasUnrollTransformation(&L) & TM_Disable) ||
      findOptionMDForLoop(&L, "llvm.loop.unroll.count") || !L.isSafeToClone())
    return std::nullopt;
  uint64_t Size = 0;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      // Once unrolled, these mostly fold into their neighbours.
      if (isa<PHINode, GetElementPtrInst, SExtInst, ZExtInst, TruncInst>(I))
        continue;
      // ptxas expands a division.
      constexpr unsigned Division = 8;
      bool Divides = I.getOpcode() == Instruction::FDiv ||
                     (I.isIntDivRem() && !isa<Constant>(I.getOperand(1)));
      Size += Divides ? Division : 1;
    }
  // The increment, the test and the branch are not repeated.
  constexpr uint64_t Control = 3;
  return std::max(Size, Control + 1) - Control;
}

LoopUnrollResult Unroller::unroll(Loop &L, unsigned Count, Loop **Remainder) {
  Loop *Nest = L.getOutermostLoop();
  simplifyLoop(Nest, &Dominators, &Loops, &Evolution, &Assumptions, nullptr,
               /*PreserveLCSSA=*/false);
  formLCSSARecursively(*Nest, Dominators, &Loops, &Evolution);

  UnrollLoopOptions Options = {};
  Options.Count = Count;
  Options.Runtime = Evolution.getSmallConstantTripCount(&L) != Count &&
                    Evolution.getSmallConstantTripMultiple(&L) % Count != 0;
  Options.SCEVExpansionBudget = 2 * SCEVCheapExpansionBudget;
  LoopUnrollResult Result =
      UnrollLoop(&L, Options, &Loops, &Evolution, &Dominators, &Assumptions,
                 &Target, nullptr, /*PreserveLCSSA=*/true, Remainder);
  if (Result == LoopUnrollResult::PartiallyUnrolled)
    L.setLoopAlreadyUnrolled();
  return Result;
}

void Unroller::unrollUpToThree(Loop &L) {
  if (unroll(L, 2) == LoopUnrollResult::PartiallyUnrolled)
    breakLoopBackedge(&L, Dominators, Evolution, Loops, nullptr);
}
