//===- Reshape.cpp - Give one kernel its launch variants ------------------===//

#include "Reshape.h"
#include "../FastPaths/Accumulators.h"
#include "../FastPaths/Registers.h"
#include "../FastPaths/Separation.h"
#include "../FastPaths/Specialize.h"
#include "Interior.h"
#include "Spread.h"
#include "Unravel.h"
#include "Variant.h"
#include "cudaclang/Analysis/Kernel/Independence.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "cudaclang/Analysis/Synchronization.h"
#include "cudaclang/Runtime/Launch.h"
#include "cudaclang/Support/Remarks.h"
#include "cudaclang/Transforms/Launch/Plans.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include <numeric>

using namespace llvm;
using namespace cudaclang;

static constexpr char PassName[] = "cudaclang-reshape";

namespace {

/// How far a kernel is taken from its requested launch. Each is tried in turn.
enum class Ambition {
  NewAxis,
  Unravelled,
  WiderAxes,
  Regrouping,
  SameGeometry
};

/// One attempt at a kernel's variants, which share a guard.
class Reshaper {
public:
  Reshaper(Function &Kernel, const FastPathOptions &Options,
           FunctionAnalysisManager &Analyses)
      : Kernel(Kernel), Options(Options), Plan(Kernel),
        Guard(Kernel, Plan.guardName()), General(Kernel, Analyses) {}

  /// Arranges the logical threads and checks what they touch. Lowers \p Goal to
  /// what it actually attempted.
  Error prepare(Ambition &Goal);
  /// Returns whether any variant pays.
  bool build();

private:
  Error arrangeThreads(Ambition &Goal);
  Error guardMemory(Ambition Goal);
  Error checkGathers(const KernelFootprints &Footprints, BatchAAResults &AA);
  Error proveIndependent(const KernelFootprints &Footprints, Bounds &Limits,
                         BatchAAResults &AA);
  Value *emitTrips();

  Function &Kernel;
  const FastPathOptions &Options;
  LaunchPlan Plan;
  HostGuard Guard;
  Body General;
  std::optional<IndexSpace> Space;
  Preparation Prepared;
  SmallVector<DebugLoc> SpreadLoops;
  bool Unravelled = false, AllBounded = false;
};

} // namespace

/// Why \p I ties a thread to its place in a block or on the device, if it does.
static std::optional<std::string> findTie(const Instruction &I) {
  if (SyncKind Kind = classifySync(I); Kind != SyncKind::None)
    return "it contains " + describe(Kind).str();
  if (any_of(I.operand_values(), [](const Value *V) {
        return V->getType()->isPointerTy() &&
               is_contained({SharedSpace, ClusterSpace},
                            spaceOf(V->stripPointerCasts()));
      }))
    return "it uses shared memory";
  // Threads that store nothing are not launched, and this one has to be.
  if (isa<IntrinsicInst>(I) && !I.willReturn())
    return "it may trap";
  if (hasHiddenAccess(I))
    return "it contains a call that accesses memory";
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I);
      Call && !matchCoordinate(Call) &&
      Call->getCalledFunction()->getName().starts_with(
          "llvm.nvvm.read.ptx.sreg") &&
      !Call->getCalledFunction()->getName().ends_with("warpsize"))
    return "it reads a register that tells where or when it runs";
  return std::nullopt;
}

Error Reshaper::arrangeThreads(Ambition &Goal) {
  for (const Instruction &I : instructions(Kernel))
    if (std::optional<std::string> Tie = findTie(I)) {
      Goal = Ambition::Regrouping;
      return createStringError(*Tie);
    }
  Space = flattenIndices(General, Guard);
  if (!Space || Space->NumUsed == 0) {
    Goal = Ambition::Regrouping;
    return createStringError(
        "its threads do not form a box of up to three indices");
  }
  General.simplify();

  unsigned NumAxes = Space->NumUsed;
  while (Goal < Ambition::Regrouping)
    if (std::optional<DebugLoc> Line =
            spreadLoop(General, *Space, Guard,
                       Goal == Ambition::NewAxis && Space->NumUsed == NumAxes))
      SpreadLoops.push_back(*Line);
    else
      break;
  Prepared.AddedAxis = Space->NumUsed > NumAxes;
  if (!Prepared.AddedAxis) {
    while (Goal <= Ambition::Unravelled && unravelIndex(General, *Space, Guard))
      Unravelled = true;
    Goal = Unravelled          ? Ambition::Unravelled
           : Space->Sequential ? Ambition::WiderAxes
                               : Ambition::Regrouping;
  }

  if (unsigned Lanes = bestLaneAxis(General, *Space)) {
    swapAxes(General, Guard, 0, Lanes);
    Prepared.SwappedAxes = true;
    Space->Natural = false;
  }
  return Error::success();
}

Error Reshaper::checkGathers(const KernelFootprints &Footprints,
                             BatchAAResults &AA) {
  AllBounded = true;
  for (const Array &A : Footprints.Arrays)
    for (const Access &Gather : Footprints.Unbounded) {
      if (all_of(A.Accesses, [&](const Access &One) {
            return !One.IsWrite || areKnownApart(One, Gather, AA);
          }))
        continue;
      // Between threads, a conflict would have been a race all along. Between
      // iterations, or within one array, it may well be meant.
      AllBounded = false;
      if (Space->Sequential || !Gather.Where ||
          Gather.Where->Base == A.Reach.Base)
        return createStringError("a load that its arguments do not bound may "
                                 "read what another thread stores");
    }
  return Error::success();
}

/// Joins the accesses that cover one run of bytes, like the fields of a struct.
static SmallVector<Access> joinAdjacent(ArrayRef<Access> Accesses) {
  SmallVector<Access> Runs;
  for (const Access &One : Accesses) {
    auto Gap = [&](const Access &Run) {
      return (One.Where->Offset.Value - Run.Where->Offset.Value).asConstant();
    };
    Access *Run = find_if(Runs, [&](const Access &Run) {
      return Run.IsWrite == One.IsWrite &&
             Run.Inst->getParent() == One.Inst->getParent() && Gap(Run) >= 0 &&
             Gap(Run) <= Run.Size;
    });
    if (Run == Runs.end()) {
      Runs.push_back(One);
      continue;
    }
    Run->Size = std::max(Run->Size, *Gap(*Run) + One.Size);
    Run->Where->Offset =
        Run->Where->Offset.derive(Run->Where->Offset.Value, One.Where->Offset);
  }
  return Runs;
}

Error Reshaper::proveIndependent(const KernelFootprints &Footprints,
                                 Bounds &Limits, BatchAAResults &AA) {
  constexpr size_t MaxPairs = 96;
  if (Footprints.HasUnboundedWrite)
    return createStringError(
        "it stores to addresses that its arguments do not bound");
  Indices &Algebra = Limits.algebra();
  SmallVector<Coordinate> Identity;
  for (unsigned Axis = 0; Axis < Space->NumUsed; ++Axis)
    Identity.push_back({Coordinate::GlobalIndex, Axis});
  if (Error E = checkGathers(Footprints, AA))
    return E;

  Conditions Needed;
  SmallVector<std::pair<Footprint, Footprint>, 0> Disjoint;
  size_t Pairs = 0;
  for (const Array &A : Footprints.Arrays) {
    std::string Name = "'" + sourceName(A.Reach.Base) + "'";
    SmallVector<Access> Runs = joinAdjacent(A.Accesses);
    for (const Access &Store : Runs)
      for (const Access &Other : Runs) {
        if (!Store.IsWrite || (Other.IsWrite && &Other < &Store))
          continue;
        if (++Pairs > MaxPairs)
          return createStringError(
              "it has too many accesses to what it writes");
        if (meetOnlyWithinThread(Store, Other, Identity, Limits, Needed))
          continue;
        if (&Other == &Store)
          return createStringError("two threads may store to one address of " +
                                   Name);
        std::optional<Footprint> First = Store.reach(Limits, Needed),
                                 Second = Other.reach(Limits, Needed);
        // A check that is bound to fail would keep a humbler variant from being
        // made.
        if (!First || !Second ||
            (Algebra.typicalValue(Second->Begin - First->End) < 0 &&
             Algebra.typicalValue(First->Begin - Second->End) < 0))
          return createStringError(
              "one thread may touch what another stores in " + Name);
        Disjoint.push_back({*First, *Second});
      }
  }
  if (!isAvailableOnHost(Needed, Algebra))
    return createStringError(
        "its indices depend on what only the device knows");

  HostGuard::Reader Host(Guard, Algebra);
  Host.require(Needed);
  for (const auto &[First, Second] : Disjoint)
    Host.require(Host.areDisjoint(First, Second));
  Guard.requireToRegroup(Host.passed());
  return Error::success();
}

/// Whether each thread touches one and the same element of both arrays, so that
/// they may just as well be one.
static bool mayCoincide(const Array &A, const Array &B) {
  const Access &First = A.Accesses[0];
  return all_of(concat<const Access>(A.Accesses, B.Accesses),
                [&](const Access &One) {
                  return One.Size == First.Size &&
                         One.Where->Offset.Value == First.Where->Offset.Value;
                });
}

/// Whether no load can follow a store, so that knowing what overlaps is no
/// help.
static bool loadsComeFirst(const Body &Kernel) {
  SmallVector<const Instruction *> Loads, Stores;
  for (const Instruction &I : instructions(Kernel.function()))
    if (isGlobalAccess(I))
      (isa<LoadInst>(I) ? Loads : Stores).push_back(&I);
  return Kernel.get<LoopAnalysis>().empty() && Stores.size() == 1 &&
         none_of(Loads, [&](const Instruction *Load) {
           return isPotentiallyReachable(Stores[0], Load);
         });
}

Error Reshaper::guardMemory(Ambition Goal) {
  General.prepareLoops();
  Function &F = General.function();
  Indices Algebra(F, General.get<LoopAnalysis>(),
                  General.get<DominatorTreeAnalysis>());
  Bounds Limits(Algebra);
  std::optional<KernelFootprints> Footprints =
      KernelFootprints::compute(F, Limits);
  if (!Footprints)
    return createStringError("it has too many accesses");
  if (!isAvailableOnHost(Footprints->Guard, Algebra) ||
      any_of(Footprints->Arrays, [&](const Array &A) {
        return Algebra.availability(A.Reach.Base) != Availability::Host ||
               Algebra.availability(A.Reach.Begin) != Availability::Host ||
               Algebra.availability(A.Reach.End) != Availability::Host;
      }))
    return createStringError(
        "what it touches depends on what only the device knows");

  BatchAAResults AA(General.get<AAManager>());
  if (Goal == Ambition::SameGeometry)
    Guard.requireToRegroup(Guard.Builder.getFalse());
  else if (Error E = proveIndependent(*Footprints, Limits, AA))
    return E;

  Separation Apart(*Footprints, AA);
  Prepared.FreedLoops = !separationGain(Apart, General).Loops.empty();
  HostGuard::Reader Host(Guard, Algebra);
  Host.require(Footprints->Guard);
  bool InPlace = false;
  for (auto [Written, Other] : Apart.pairs()) {
    Value *Safe = Host.areDisjoint(Written->Reach, Other->Reach);
    if (mayCoincide(*Written, *Other) && loadsComeFirst(General)) {
      Safe = Host.either(
          Safe, Guard.Builder.CreateICmpEQ(Host.addressOf(Written->Reach.Base),
                                           Host.addressOf(Other->Reach.Base)));
      InPlace = true;
    }
    Host.require(Safe);
  }
  Guard.require(Host.passed());
  annotateExact(Footprints->Guard);
  if (!InPlace)
    Apart.annotate(none_of(instructions(F), [](const Instruction &I) {
      return ordersMemory(classifySync(I));
    }));
  return Error::success();
}

Error Reshaper::prepare(Ambition &Goal) {
  if (Goal != Ambition::SameGeometry)
    if (Error E = arrangeThreads(Goal))
      return E;
  if (const KernelHints *Hints = usableHints(Kernel, Options))
    Guard.require(
        specialize(General, *Hints, Guard.Builder, [&](const Value *V) {
          const auto *Parameter = dyn_cast<Argument>(V);
          return Parameter ? Guard.argument(Parameter->getArgNo())
                           : Guard.size(*matchCoordinate(V));
        }));
  return guardMemory(Goal);
}

/// Only a measure of the work, so what it rests on is not checked.
Value *Reshaper::emitTrips() {
  Indices Algebra(General.function(), General.get<LoopAnalysis>(),
                  General.get<DominatorTreeAnalysis>());
  Bounds Limits(Algebra);
  Conditions Ignored;
  const Loop *L = busiestLoop(General);
  std::optional<Polynomial> Last =
      L ? Limits.upper(Polynomial::of(Algebra.counter(*L)), L->getHeader(),
                       Ignored)
        : std::nullopt;
  Prepared.KnownTrips =
      Last && Algebra.availability(*Last) == Availability::Host;
  if (!Prepared.KnownTrips)
    return Guard.Builder.getInt64(INT32_MAX);
  return HostGuard::Reader(Guard, Algebra).evaluate(*Last + 1);
}

bool Reshaper::build() {
  General.changed();
  promoteAccumulators(General, Explainer());
  General.simplify();
  Prepared.Cramped =
      Prepared.FreedLoops &&
      !hasRoomForFastPath(std::max(estimateRegisters(Kernel),
                                   estimateRegisters(General.function())),
                          RegistersOfLargestBlock);
  Value *Trips = emitTrips();
  GuardBox Live = Space ? findLiveBox(General, Guard) : Guard.everything(),
           Core = Live;

  SmallVector<Shape, 0> Shapes;
  std::optional<Body> Interior;
  VariantSource Source{General, nullptr, nullptr, AllBounded,
                       Options.MaxRegisters};
  if (Space && mayTile(General)) {
    Source.Interior = &Interior.emplace(General.function(), General.analyses());
    Source.InteriorHolds = foldEdgeCases(*Interior, Guard, Core);
    Shapes = chooseTiles(General, *Interior, *Space, AllBounded);
  }
  // Without tiles, the flat index serves as well and checks less.
  if (Unravelled && Shapes.empty())
    return false;
  addUntiled(Shapes, General, Space ? &*Space : nullptr, Prepared);

  if (Space)
    dropUnlikely(Shapes,
                 std::accumulate(Live.MostAlong.begin(),
                                 Live.MostAlong.begin() + Space->NumUsed, 1.0,
                                 std::multiplies()));

  Explainer Explain(PassName, Kernel);
  for (const Shape &Wanted : Shapes) {
    Function *Variant = buildVariant(
        Source, Wanted,
        Kernel.getName() + "$" + Wanted.Name + Options.Plans->Suffix, Guard);
    if (!Variant)
      continue;
    Variant->addFnAttr(VariantOfAttribute, Kernel.getName());
    for (runtime::Mapping M : Wanted.Mappings) {
      M.Variant = Plan.Variants.size();
      Plan.Mappings.push_back(M);
    }
    Plan.Variants.push_back(Variant->getName().str());
    Explain.done("Variant", {},
                 "launch variant $" + Wanted.Name + ": " + Wanted.Summary);
  }
  if (Plan.Variants.empty())
    return false;

  for (const DebugLoc &Line : SpreadLoops)
    Explain.done(
        "Spread", Line,
        "in launch variants, each iteration of this loop is a thread's work");
  if (Unravelled)
    Explain.done("Unravelled", {},
                 "in launch variants, rows and columns are indices of their "
                 "own, with no division");
  if (Prepared.SwappedAxes)
    Explain.done("Swapped", {},
                 "in launch variants, warps lie along the index that is "
                 "contiguous in memory");

  Plan.GuardBitcode = Guard.finish(Live, Core, Trips);
  Options.Plans->Kernels.push_back(std::move(Plan));
  return true;
}

/// Whether another entry with one more parameter could stand in for \p Kernel.
static bool admitsVariants(const Function &Kernel) {
  constexpr uint64_t ParameterSpace = 4096;
  const DataLayout &Layout = Kernel.getDataLayout();
  uint64_t Bytes = sizeof(runtime::Layout);
  for (const Argument &Parameter : Kernel.args()) {
    Type *Ty = Parameter.hasByValAttr() ? Parameter.getParamByValType()
                                        : Parameter.getType();
    Bytes += Layout.getTypeAllocSize(Ty) +
             Parameter.getParamAlign().value_or(Align(16)).value();
  }
  return Bytes <= ParameterSpace &&
         Kernel.arg_size() <= runtime::MaxParameters &&
         none_of(std::array{"nvvm.reqntid", "nvvm.cluster_dim",
                            "nvvm.maxclusterrank", "nvvm.maxnreg"},
                 [&](StringRef Name) { return Kernel.hasFnAttribute(Name); });
}

bool cudaclang::addVariants(Function &Kernel, const FastPathOptions &Options,
                            FunctionAnalysisManager &Analyses) {
  Explainer Explain(PassName, Kernel);
  if (!admitsVariants(Kernel)) {
    Explain.declined(
        "NoVariants", {},
        "no launch variants: its attributes or parameters leave no room");
    return false;
  }
  for (Ambition Goal = Ambition::NewAxis; Goal <= Ambition::SameGeometry;
       Goal = Ambition(int(Goal) + 1)) {
    if (Goal == Ambition::SameGeometry && !wantsDeepVariant(Kernel, Analyses))
      break;
    Reshaper Attempt(Kernel, Options, Analyses);
    if (Error E = Attempt.prepare(Goal)) {
      std::string Reason = toString(std::move(E));
      if (Goal == Ambition::Regrouping)
        Explain.declined("NotRegrouped", {},
                         "threads not regrouped: " + Reason);
    } else if (Attempt.build()) {
      return true;
    } else if (Goal >= Ambition::Regrouping) {
      Explain.declined("NoVariants", {}, "no launch variants: none would pay");
      break;
    }
  }
  return false;
}
