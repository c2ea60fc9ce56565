//===- Unroller.cpp - LLVM's unroller, with the count chosen by us --------===//

#include "Unroller.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace cudaclang;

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

bool Unroller::unroll(Loop &L, unsigned Count, Loop **Remainder) {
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
  return Result != LoopUnrollResult::Unmodified;
}
