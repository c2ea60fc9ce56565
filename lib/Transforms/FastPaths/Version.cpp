//===- Version.cpp - Give one kernel its in-kernel fast paths -------------===//

#include "Version.h"
#include "Accumulators.h"
#include "Batch.h"
#include "Registers.h"
#include "Separation.h"
#include "Specialize.h"
#include "cudaclang/Analysis/Synchronization.h"
#include "cudaclang/Transforms/FastPaths/GuardMarker.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include <set>

using namespace llvm;
using namespace cudaclang;

static constexpr char PassName[] = "cudaclang-fast-paths";

namespace {

/// The two blocks at the top of a kernel that choose between its bodies. They
/// are built apart from it, in case there turns out to be no choice.
class Prologue {
public:
  Prologue(Function &Kernel, FunctionAnalysisManager &Analyses)
      : Holder(Kernel, Analyses, nullptr, Body::Empty),
        Forecast(BasicBlock::Create(Kernel.getContext(), "forecast",
                                    &Holder.function())),
        Check(BasicBlock::Create(Kernel.getContext(), "check",
                                 &Holder.function())) {}

  /// The fast body is tried if any reason holds.
  void addReason(Value *Reason) {
    Likely = Likely ? Forecast.CreateOr(Reason, Likely) : Reason;
  }
  /// It is taken if all requirements hold.
  void require(Value *Condition) {
    Safe = Safe ? Check.CreateAnd(Condition, Safe) : Condition;
  }
  bool hasReason() const { return Likely; }

  void install(Function &Kernel, Body &Fast);

  Body Holder;
  /// A few instructions that tell whether the fast body could pay, and then the
  /// checks that make it right.
  IRBuilder<> Forecast, Check;

private:
  Value *Likely = nullptr, *Safe = nullptr;
};

} // namespace

void Prologue::install(Function &Kernel, Body &Fast) {
  BasicBlock &Entry = Kernel.getEntryBlock();
  for (Instruction &I : make_early_inc_range(Entry))
    if (auto *Slot = dyn_cast<AllocaInst>(&I);
        Slot && isa<Constant>(Slot->getArraySize()) && &I != &Entry.front())
      Slot->moveBefore(Entry.begin());
  BasicBlock *Original =
      Entry.splitBasicBlock(Entry.getFirstNonPHIOrDbgOrAlloca(), "original");
  BasicBlock *First = &Fast.function().getEntryBlock();
  First->setName("fast");
  Forecast.CreateCondBr(Forecast.CreateFreeze(Likely), Check.GetInsertBlock(),
                        Original);
  if (Safe)
    markAsGuard(*Check.CreateCondBr(Safe, First, Original));
  else
    Check.CreateBr(First);
  Entry.getTerminator()->setSuccessor(0, Holder.spliceInto(Kernel));
  Fast.spliceInto(Kernel);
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

/// If it pays, has \p Top show that the arrays are apart, and records that in
/// \p Fast.
static bool guardArrays(Prologue &Top, const Body &Fast, bool HasVariants,
                        const Explainer &Explain) {
  Function &F = Fast.function();
  Indices Algebra(F, Fast.get<LoopAnalysis>(),
                  Fast.get<DominatorTreeAnalysis>());
  Bounds Limits(Algebra);
  std::optional<KernelFootprints> Footprints =
      KernelFootprints::compute(F, Limits);
  if (!Footprints) {
    Explain.declined("NoGuard", {}, "no overlap check: too many accesses");
    return false;
  }
  BatchAAResults AA(Fast.get<AAManager>());
  Separation Apart(*Footprints, AA);
  for (const Access &One : Footprints->Unbounded)
    Explain.note("Unbounded", One.Inst->getDebugLoc(),
                 "the arguments do not bound this access");
  SeparationGain Gain = separationGain(Apart, Fast);
  dropStridedLoops(Gain, Algebra, HasVariants);
  if (!Gain)
    return false;

  Top.addReason(forecastGuard(Gain, Limits, Top.Forecast));
  LaunchGuardBuilder Guard(Top.Check, Algebra);
  Guard.require(Footprints->Guard);
  for (auto [Written, Other] : Apart.pairs())
    Guard.require(Guard.areDisjoint(Written->Reach, Other->Reach));
  Top.require(Guard.passed());
  explainGuard(*Footprints, Apart, Algebra, Explain);

  annotateExact(Footprints->Guard);
  Apart.annotate(none_of(instructions(F), [](const Instruction &I) {
    return ordersMemory(classifySync(I));
  }));
  return true;
}

static void guardHints(Prologue &Top, const Body &Fast,
                       const KernelHints &Hints, const Explainer &Explain) {
  std::set<std::string> Equations;
  forEachHinted(Fast.function(), Hints, [&](Value &V, int64_t Hint) {
    std::optional<Coordinate> C = matchCoordinate(&V);
    Equations.insert(
        (C ? std::string("blockDim.") + "xyz"[C->Axis] : sourceName(&V)) +
        " == " + itostr(Hint));
  });
  Explain.done("Specialized", {},
               "fast path for " + join(Equations, ", ") +
                   ", as at every launch in this file; checked at launch");
  Top.addReason(Top.Forecast.getTrue());
  Top.require(
      specialize(Fast, Hints, Top.Check, [&](const Value *V) -> Value * {
        if (const auto *Parameter = dyn_cast<Argument>(V))
          return Top.Holder.function().getArg(Parameter->getArgNo());
        return readCoordinate(Top.Check, *matchCoordinate(V));
      }));
}

bool cudaclang::addFastPaths(Function &Kernel, const FastPathOptions &Options,
                             bool HasVariants,
                             FunctionAnalysisManager &Analyses) {
  Explainer Explain(PassName, Kernel);
  bool HasLoops = !Analyses.getResult<LoopAnalysis>(Kernel).empty();
  const KernelHints *Hints = usableHints(Kernel, Options);
  if (Hints &&
      !hintsPay(Kernel, *Hints, Analyses.getResult<LoopAnalysis>(Kernel)))
    Hints = nullptr;
  if (!HasLoops && !Hints &&
      count_if(instructions(Kernel), [](const Instruction &I) {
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
  Prologue Top(Kernel, Analyses);
  if (Hints)
    guardHints(Top, Fast, *Hints, Explain);
  Fast.prepareLoops();
  bool Separated = guardArrays(Top, Fast, HasVariants, Explain);
  if (Separated) {
    Fast.changed();
    promoteAccumulators(Fast, Explain);
    Fast.simplify();
  }
  bool Spend = Separated && !looksLikeLargeGrid(Kernel);
  BatchBudget Budget = budgetInKernel(
      Limit, Used, Spend, Options.Spills.contains(Kernel.getName()));
  Budget.TakesSmallGains = Separated || !HasVariants;
  bool Crowded =
      Separated &&
      !hasRoomForFastPath(estimateRegisters(Fast.function()), Limit * 5 / 8);
  BatchForecast Forecast{Top.Forecast};
  unsigned Batched = batchLoops(Fast, Budget, Explain, &Forecast);
  if (Batched)
    Top.addReason(Forecast.Likely);
  if (!Top.hasReason())
    return false;

  Top.install(Kernel, Fast);
  enforceRegisterLimit(Kernel, Options.MaxRegisters,
                       (Spend && Batched) || Crowded);
  return true;
}
