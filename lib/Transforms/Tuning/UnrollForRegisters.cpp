//===- UnrollForRegisters.cpp - Keep a thread's arrays out of memory ------===//

#include "cudaclang/Transforms/Tuning/UnrollForRegisters.h"
#include "Unroller.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace cudaclang;

#define DEBUG_TYPE "cudaclang-unroll-for-registers"

/// Limits on instructions: in one unrolled loop, in one that the user asked to
/// have unrolled, and in all of a function's together.
static constexpr uint64_t LoopBudget = 4096, PragmaBudget = 32768,
                          FunctionBudget = 65536;
/// What a thread's registers hold.
static constexpr uint64_t LargestArray = 1024;
/// Each round frees one more level of a nest whose inner bounds depend on it.
static constexpr unsigned Rounds = 6;

static bool isSmallArray(const Value *Object) {
  const auto *Array = dyn_cast<AllocaInst>(Object);
  std::optional<TypeSize> Bytes =
      Array ? Array->getAllocationSize(Array->getDataLayout()) : std::nullopt;
  return Bytes && *Bytes <= LargestArray;
}

/// Unrolls what it can, inner loops first, and takes their size off \p Budget.
static bool unrollOnce(Function &F, FunctionAnalysisManager &Analyses,
                       uint64_t &Budget) {
  Unroller U(F, Analyses);
  auto &Remarks = Analyses.getResult<OptimizationRemarkEmitterAnalysis>(F);
  bool Changed = false;
  for (Loop *L : U.innerLoopsFirst()) {
    bool Asked = getBooleanLoopAttribute(L, "llvm.loop.unroll.enable");
    if (!Asked && !countsThrough(*L, isSmallArray))
      continue;
    unsigned Trips = U.Evolution.getSmallConstantTripCount(L);
    std::optional<uint64_t> Size = U.size(*L);
    if (!Trips || !Size ||
        Trips * *Size > std::min(Budget, Asked ? PragmaBudget : LoopBudget))
      continue;

    OptimizationRemark Done(DEBUG_TYPE, "Unrolled", L->getStartLoc(),
                            &F.getEntryBlock());
    Budget -= Trips * *Size;
    Changed = true;
    if (U.unroll(*L, Trips) == LoopUnrollResult::FullyUnrolled && !Asked)
      Remarks.emit(Done << "unrolled a loop to keep an array in registers");
  }
  return Changed;
}

PreservedAnalyses
UnrollForRegistersPass::run(Function &F, FunctionAnalysisManager &Analyses) {
  FunctionPassManager Cleanup;
  Cleanup.addPass(InstCombinePass());
  Cleanup.addPass(SROAPass(SROAOptions::ModifyCFG));
  Cleanup.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Cleanup.addPass(InstCombinePass());
  Cleanup.addPass(SimplifyCFGPass());

  uint64_t Budget = FunctionBudget;
  unsigned Round = 0;
  for (; Round < Rounds && unrollOnce(F, Analyses, Budget); ++Round) {
    Analyses.invalidate(F, PreservedAnalyses::none());
    Cleanup.run(F, Analyses);
  }
  return Round ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
