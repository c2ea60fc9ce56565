//===- Version.cpp - Give one kernel its in-kernel fast paths -------------===//

#include "Version.h"
#include "Accumulators.h"
#include "Batch.h"
#include "Registers.h"
#include "Separation.h"
#include "cudaclang/Analysis/Synchronization.h"
#include "cudaclang/Transforms/FastPaths/GuardMarker.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace cudaclang;

static constexpr char PassName[] = "cudaclang-fast-paths";

namespace {

/// The blocks at the top of a kernel that choose between its two bodies.
class Prologue {
public:
  explicit Prologue(Function &Kernel) : Builder(Kernel.getContext()) {
    BasicBlock &Entry = Kernel.getEntryBlock();
    for (Instruction &I : make_early_inc_range(Entry))
      if (auto *Slot = dyn_cast<AllocaInst>(&I);
          Slot && isa<Constant>(Slot->getArraySize()) && &I != &Entry.front())
        Slot->moveBefore(Entry.begin());
    Original =
        Entry.splitBasicBlock(Entry.getFirstNonPHIOrDbgOrAlloca(), "original");
    Entry.getTerminator()->eraseFromParent();
    Builder.SetInsertPoint(&Entry);
  }

  /// Goes on only if \p Condition holds, and else to the original body.
  BranchInst *continueIf(Value *Condition, const Twine &Name) {
    auto *Next = BasicBlock::Create(Builder.getContext(), Name,
                                    Original->getParent(), Original);
    BranchInst *Branch = Builder.CreateCondBr(Condition, Next, Original);
    Builder.SetInsertPoint(Next);
    return Branch;
  }

  IRBuilder<> Builder;

private:
  BasicBlock *Original;
};

} // namespace

/// Whether some thread may go round one of \p Loops often enough for the guard
/// to pay. Null if that is taken for granted.
static Value *emitWorthwhile(const SeparationGain &Gain, Bounds &Limits,
                             GuardBuilder &Guard) {
  if (Gain.InStraightLine)
    return nullptr;
  Indices &Algebra = Limits.algebra();
  SmallVector<Polynomial> Margins;
  for (const Loop *L : Gain.Loops) {
    std::optional<Form> GoesOn = Algebra.continuation(*L);
    if (!L->isInnermost() || !GoesOn)
      return nullptr;
    auto [Slope, Rest] = *GoesOn->Value.linearIn(Algebra.counter(*L));
    // A wrong answer costs only time, so what it rests on is not checked.
    Conditions Ignored;
    std::optional<Polynomial> Margin = Limits.upper(
        Rest + Slope * (MinTripsToGuard - 2), L->getHeader(), Ignored);
    if (!Margin)
      return nullptr;
    Margins.push_back(*Margin);
  }
  Value *Any = Guard.isNonNegative(Margins.pop_back_val());
  for (const Polynomial &Margin : Margins)
    Any = Guard.either(Any, Guard.isNonNegative(Margin));
  return Any;
}

static void explainGuard(const KernelFootprints &Footprints,
                         const Separation &Apart, const Indices &Algebra,
                         const Explainer &Explain) {
  Explain.done("Versioned", {},
               "fast path, taken when a check at launch finds that " +
                   Apart.describe() +
                   (Footprints.Guard.empty() ? "" : "; no index wraps"));
  for (const Array &A : Footprints.Arrays)
    Explain.note("Footprint", A.Accesses[0].Inst->getDebugLoc(),
                 Twine(A.Written ? "writes" : "reads") + " bytes [" +
                     Algebra.print(A.Reach.Begin) + ", " +
                     Algebra.print(A.Reach.End) + ") of '" +
                     sourceName(A.Reach.Base) + "'");
}

/// If it pays, starts \p Kernel with a guard that shows its arrays to be apart,
/// and records that in \p Fast. The result waits for a branch to that body.
static std::unique_ptr<Prologue> guardArrays(Function &Kernel, const Body &Fast,
                                             const Explainer &Explain) {
  Function &F = Fast.function();
  Indices Algebra(F, Fast.get<LoopAnalysis>(),
                  Fast.get<DominatorTreeAnalysis>());
  Bounds Limits(Algebra);
  std::optional<KernelFootprints> Footprints =
      KernelFootprints::compute(F, Limits);
  if (!Footprints) {
    Explain.declined("NoGuard", {}, "no overlap check: too many accesses");
    return nullptr;
  }
  BatchAAResults AA(Fast.get<AAManager>());
  Separation Apart(*Footprints, AA);
  for (const Access &One : Footprints->Unbounded)
    Explain.note("Unbounded", One.Inst->getDebugLoc(),
                 "the arguments do not bound this access");
  SeparationGain Gain = separationGain(Apart, Fast);
  if (!Gain) {
    if (!Apart.pairs().empty())
      Explain.declined("NoGuard", {},
                       "no overlap check: too few loads wait behind a store");
    return nullptr;
  }

  auto Top = std::make_unique<Prologue>(Kernel);
  LaunchGuardBuilder Guard(Top->Builder, Algebra);
  if (Value *Worthwhile = emitWorthwhile(Gain, Limits, Guard))
    Top->continueIf(Top->Builder.CreateFreeze(Worthwhile), "check");
  Guard.require(Footprints->Guard);
  for (auto [Written, Other] : Apart.pairs())
    Guard.require(Guard.areDisjoint(Written->Reach, Other->Reach));
  markAsGuard(*Top->continueIf(Guard.passed(), "fast"));
  explainGuard(*Footprints, Apart, Algebra, Explain);

  annotateExact(Footprints->Guard);
  Apart.annotate(none_of(instructions(F), [](const Instruction &I) {
    return ordersMemory(classifySync(I));
  }));
  return Top;
}

bool cudaclang::addFastPaths(Function &Kernel, const FastPathOptions &Options,
                             FunctionAnalysisManager &Analyses) {
  Explainer Explain(PassName, Kernel);
  bool HasLoops = !Analyses.getResult<LoopAnalysis>(Kernel).empty();
  if (!HasLoops && count_if(instructions(Kernel), [](const Instruction &I) {
                     return isa<StoreInst>(I) && isGlobalAccess(I);
                   }) <= MinTripsToGuard) {
    Explain.declined("NoLoop", {},
                     "no fast path: there is no loop to speed up");
    return false;
  }
  unsigned Limit = std::min(registerLimit(Kernel, Options.MaxRegisters),
                            RegistersOfLargestBlock);
  unsigned Used = estimateRegisters(Kernel);
  if (!hasRoomForFastPath(Used, Limit)) {
    Explain.declined("NoRegisters", {},
                     "no fast path: it would need more registers than the "
                     "largest block leaves");
    return false;
  }

  Body Fast(Kernel, Analyses);
  Fast.prepareLoops();
  std::unique_ptr<Prologue> Top = guardArrays(Kernel, Fast, Explain);
  if (Top) {
    Fast.changed();
    promoteAccumulators(Fast, Explain);
    Fast.simplify();
  }
  bool Spend = spendsRegisters(Kernel, Top != nullptr);
  unsigned Batched =
      batchLoops(Fast, budgetInKernel(Spend ? Limit : Limit / 2), Explain);
  if (!Top && !Batched)
    return false;

  if (Top) {
    Top->Builder.CreateBr(Fast.spliceInto(Kernel));
  } else {
    // Each batched loop has its own original to fall back on.
    for (BasicBlock &Block : Kernel)
      Block.dropAllReferences();
    Kernel.erase(Kernel.begin(), Kernel.end());
    Fast.spliceInto(Kernel);
  }
  enforceRegisterLimit(Kernel, Options.MaxRegisters, Spend && Batched);
  return true;
}
