//===- UnrollForLatency.cpp - Unroll inner loops as a GPU wants -----------===//

#include "cudaclang/Transforms/Tuning/UnrollForLatency.h"
#include "Unroller.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;
using namespace cudaclang;

/// Limits on instructions: in a loop unrolled away, in the body of a loop with
/// a constant trip count, and in one whose count is known only at run time.
static constexpr uint64_t FullBudget = 400, PartialBudget = 160,
                          RuntimeBudget = 192;
static constexpr unsigned MostCopies = 32, RuntimeCopies = 4;
/// A body this small is unrolled in two steps. A loop inside another is often
/// short, and pays for the extra step each time it is entered.
static constexpr uint64_t TinyBody = 7, TinyNestedBody = 5;
/// Loads seldom pass stores, so a body with one gains little beyond this size.
static constexpr uint64_t SmallBody = 16;

/// At a fixed address, a word of constant memory is an operand, not a load.
static constexpr uint64_t ConstantsBudget = 4096;

static bool isInConstantMemory(const Value *Object) {
  return spaceOf(Object) == ConstantSpace;
}

static bool contains(const Loop &L, bool (*IsWanted)(const Instruction &)) {
  return any_of(L.blocks(), [&](const BasicBlock *Block) {
    return any_of(*Block, IsWanted);
  });
}

static bool isConvergent(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->isConvergent();
}

static bool isStore(const Instruction &I) { return I.mayWriteToMemory(); }

/// The number of iterations to put in one trip; 1 to leave the loop alone.
static unsigned chooseCount(const Loop &L, const Unroller &U) {
  std::optional<uint64_t> Size = U.size(L);
  if (!Size)
    return 1;
  unsigned Trips = U.Evolution.getSmallConstantTripCount(&L);
  if (Trips && Trips * *Size <= FullBudget)
    return Trips;
  if (Trips && Trips * *Size <= ConstantsBudget &&
      countsThrough(L, isInConstantMemory))
    return Trips;
  if (!L.getExitingBlock())
    return 1;
  if (Trips)
    for (unsigned Count = std::min<uint64_t>(MostCopies, PartialBudget / *Size);
         Count >= RuntimeCopies; --Count)
      if (Trips % Count == 0)
        return Count;

  unsigned Most = U.Evolution.getSmallConstantMaxTripCount(&L);
  auto Allows = [&](unsigned Count) { return !Most || Most >= 2 * Count; };
  if (!Allows(RuntimeCopies) || contains(L, isConvergent) ||
      RuntimeCopies * *Size > RuntimeBudget)
    return 1;
  if (*Size > SmallBody && contains(L, isStore))
    return 2;
  constexpr unsigned TwoSteps = RuntimeCopies * RuntimeCopies;
  bool IsTiny = *Size <= (L.isOutermost() ? TinyBody : TinyNestedBody);
  return IsTiny && Allows(TwoSteps) ? TwoSteps : RuntimeCopies;
}

/// What a small body leaves over goes by fours, and then as a pair and a
/// single.
static void unrollInSteps(Loop &L, unsigned Count, Unroller &U) {
  bool IsSmall = U.size(L) <= SmallBody;
  Loop *Rest = nullptr;
  U.unroll(L, Count, &Rest);
  if (!Rest || !IsSmall)
    return;
  if (Count > RuntimeCopies)
    U.unroll(*std::exchange(Rest, nullptr), RuntimeCopies, &Rest);
  if (Rest)
    U.unrollUpToThree(*Rest);
}

PreservedAnalyses UnrollForLatencyPass::run(Function &F,
                                            FunctionAnalysisManager &Analyses) {
  Unroller U(F, Analyses);
  bool Changed = false;
  // Inner loops come first, so a loop may have become innermost by its turn.
  for (Loop *L : U.innerLoopsFirst())
    if (unsigned Count = L->isInnermost() ? chooseCount(*L, U) : 1; Count > 1) {
      unrollInSteps(*L, Count, U);
      Changed = true;
    }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
