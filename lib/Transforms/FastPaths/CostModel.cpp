//===- CostModel.cpp - Whether each fast path pays, and how much of it ----===//

#include "CostModel.h"
#include "Alignment.h"
#include "Separation.h"
#include "Specialize.h"
#include "Streams.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace cudaclang;

/// Threads that take turns fill the device, so a loop of theirs that computes
/// more than this is not waiting for memory.
static constexpr unsigned MaxStridedWork = 24;

bool cudaclang::hasRoomForFastPath(unsigned Used, unsigned Limit) {
  // ptxas needs this many for addresses and temporaries that the IR does not
  // show.
  constexpr unsigned Hidden = 16;
  return Used + Hidden <= Limit;
}

bool cudaclang::looksLikeLargeGrid(const Function &Kernel) {
  // A kernel that strides by its grid was sized to fill the device, and one
  // with two dimensions nearly always does.
  return any_of(instructions(Kernel), [](const Instruction &I) {
    std::optional<Coordinate> C = matchCoordinate(&I);
    return C && (C->What == Coordinate::GridSize || C->Axis > 0);
  });
}

BatchBudget cudaclang::budgetInKernel(unsigned Limit, unsigned Used, bool Spend,
                                      bool HasSpilled) {
  // ptxas copes with a few more loads than fit by issuing them later.
  constexpr unsigned Slack = 12;
  unsigned Room = (Spend ? Limit : Limit / 2) + Slack;
  Room = std::max(Room - std::min(Used, Room), Slack) / (HasSpilled ? 4 : 1);
  BatchBudget Budget{Room, /*MaxDepth=*/Spend ? 32u : 16u,
                     /*MaxInstructions=*/HasSpilled ? 96u : 192u};
  Budget.MayBeLarge = !Spend;
  return Budget;
}

LanePattern cudaclang::lanePattern(const Access &One, const Indices &Algebra,
                                   unsigned Axis) {
  if (!One.Where)
    return LanePattern::Apart;
  std::optional<int64_t> Step =
      Algebra.laneStep(One.Where->Offset.Value, Axis).asConstant();
  if (!Step || std::abs(*Step) > VectorBytes)
    return LanePattern::Apart;
  return *Step ? LanePattern::Adjacent : LanePattern::Same;
}

LanePatterns cudaclang::findLanePatterns(const Body &Fast) {
  Indices Algebra(Fast.function(), Fast.get<LoopAnalysis>(),
                  Fast.get<DominatorTreeAnalysis>());
  LanePatterns Result;
  for (Instruction &I : instructions(Fast.function()))
    if (isGlobalAccess(I))
      Result[&I] = lanePattern(Access(I, Algebra), Algebra, 0);
  return Result;
}

bool cudaclang::loadsFromGlobal(const Loop &L) {
  return any_of(L.blocks(), [](const BasicBlock *Block) {
    return any_of(*Block, [](const Instruction &I) {
      return isa<LoadInst>(I) && isGlobalAccess(I);
    });
  });
}

unsigned cudaclang::workOf(const Instruction &I) {
  // What ptxas makes of a division or a square root.
  constexpr unsigned Division = 12;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if ((I.isIntDivRem() && !isa<Constant>(I.getOperand(1))) ||
      I.getOpcode() == Instruction::FDiv ||
      (Call && Call->getCalledFunction()->getName().contains(".sqrt")))
    return Division;
  return !isa<PHINode, GetElementPtrInst, SExtInst, ZExtInst, TruncInst,
              AddrSpaceCastInst, BitCastInst, BranchInst>(I) &&
         !(Call && Call->isAssumeLikeIntrinsic());
}

unsigned cudaclang::countWork(ArrayRef<BasicBlock *> Blocks) {
  unsigned Work = 0;
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block)
      Work += workOf(I);
  return Work;
}

bool cudaclang::hintsPay(Function &Kernel, const KernelHints &Hints,
                         const LoopInfo &Loops) {
  constexpr int64_t ShortLoop = 32;
  // The values that become constants, and whether each is a small one.
  SmallMapVector<const Value *, bool, 16> Known;
  forEachHinted(Kernel, Hints, [&](Value &V, int64_t Hint) {
    // A loop that starts from the block size halves it.
    Known[&V] = std::abs(Hint) <= ShortLoop || !isa<Argument>(V);
  });
  for (size_t Next = 0; Next < Known.size(); ++Next) {
    auto [V, Small] = Known.begin()[Next];
    for (const User *U : V->users()) {
      const auto *I = cast<Instruction>(U);
      const Loop *L = Loops.getLoopFor(I->getParent());
      if (isa<BinaryOperator, CastInst, MinMaxIntrinsic>(I) &&
          all_of(I->operand_values(), [&](const Value *Operand) {
            return isa<Constant>(Operand) || Known.contains(Operand);
          }))
        Known.try_emplace(I, Small);
      else if (I->isIntDivRem() && I->getOperand(1) == V)
        return true;
      else if (Small && L &&
               (L->getLatchCmpInst() == I ||
                (isa<PHINode>(I) && I->getParent() == L->getHeader())))
        return true;
    }
  }
  return false;
}

/// Whether the address of \p One can be computed iterations in advance.
static bool isPredictable(const Access &One, const Indices &Algebra) {
  return One.Where && !One.Where->Offset.Value.mentions([&](Symbol S) {
    const SymbolInfo &Info = Algebra.info(S);
    return !Info.Fixed && Info.Known.empty() && Info.Cases.empty();
  });
}

SmallVector<unsigned> cudaclang::batchDepths(const Loop &L,
                                             const LoopStreams &Walk,
                                             const Indices &Algebra,
                                             const LanePatterns &Lanes,
                                             const BatchBudget &Budget) {
  // The bytes of registers that each iteration in flight holds, and the work
  // that is not the stepping of addresses.
  int64_t Held = 0;
  bool Predictable = false, Stores = false, Rows = false, Columns = false,
       Strays = false;
  for (const Stream &S : Walk.Streams) {
    int64_t Loaded = 0;
    for (const Stream::Member &M : S.Members) {
      Stores |= M.What.IsWrite;
      if (M.What.IsWrite || (!S.isStray() && S.Stride.isZero()))
        continue;
      Loaded += std::max<int64_t>(M.What.Size, 4) + (S.isStray() ? 4 : 0);
      Predictable |= isPredictable(M.What, Algebra);
    }
    // A sliding window loads each element once.
    if (std::optional<int64_t> Stride = S.Stride.asConstant();
        Stride && *Stride)
      Loaded = std::min(Loaded, std::max<int64_t>(std::abs(*Stride), 4));
    Held += Loaded;
    Strays |= S.isStray();
    Columns |= !S.Stride.asConstant() ||
               std::abs(S.Stride.constantTerm()) > VectorBytes;
    Rows |= S.Stride.asConstant().value_or(0) != 0 &&
            Lanes.lookup(S.Members[0].What.Inst) == LanePattern::Apart;
  }
  if (!Predictable)
    return {};

  constexpr unsigned LoopOverhead = 2;
  unsigned Work = std::max(countWork(L.getBlocks()), 1 + LoopOverhead);
  int64_t Depth =
      std::min<int64_t>({Budget.MaxDepth, Budget.Registers * 4 / Held,
                         Budget.MaxInstructions / (Work - LoopOverhead)});
  auto [Slope, Rest] = *Walk.Continuation.linearIn(Walk.Counter);
  // Among many threads, LLVM's unrolling is enough for most loops without
  // stores.
  constexpr unsigned TightLoop = 8;
  bool IsTight = L.isOutermost() && L.getNumBlocks() == 1 && !Strays &&
                 Columns && Work <= TightLoop;
  // Deep in a nest, a row is a small window.
  Rows &= L.getLoopDepth() <= 2;
  if (Budget.MayBeLarge && !Stores && !Rows && Slope.asConstant() &&
      !(Budget.TakesSmallGains && IsTight))
    return {};
  if (Budget.MayBeLarge && !Slope.asConstant() &&
      (Work > MaxStridedWork || (Stores && !Budget.TakesSmallGains)))
    return {};
  double MostTrips =
      Algebra.range(Rest).Max / std::max(-Algebra.range(Slope).Max, 1.0) + 2;
  // A loop that strides by the grid seldom goes round often.
  if (!Slope.asConstant())
    MostTrips = MinTripsToGuard;
  Depth = bit_floor(uint64_t(std::clamp(MostTrips, 0.0, double(Depth))));
  if (Depth < 2 || (Depth < 4 && !Stores && Budget.UnrollsRest))
    return {};
  bool Exact = Rest.asConstant() && int64_t(MostTrips) % Depth == 0;
  if (Depth <= 4 || Exact || !Budget.HasMiddle)
    return {unsigned(Depth)};
  return {unsigned(Depth), Depth >= 64 ? 8u : 4u};
}

void cudaclang::dropStridedLoops(SeparationGain &Gain, Indices &Algebra,
                                 bool HasVariants) {
  erase_if(Gain.Loops, [&](const Loop *L) {
    std::optional<Form> GoesOn = Algebra.continuation(*L);
    return GoesOn &&
           !GoesOn->Value.linearIn(Algebra.counter(*L))->first.asConstant() &&
           (HasVariants || countWork(L->getBlocks()) > MaxStridedWork);
  });
}

Value *cudaclang::emitIsBusy(IRBuilderBase &Builder) {
  constexpr unsigned Busy = 32;
  Value *Across = readCoordinate(Builder, {Coordinate::GridSize, 0});
  Value *Blocks = Builder.CreateMul(
      Across, readCoordinate(Builder, {Coordinate::GridSize, 1}));
  return Builder.CreateICmpUGE(Blocks, Builder.getInt32(Busy));
}

Value *cudaclang::forecastGuard(const SeparationGain &Gain, Bounds &Limits,
                                IRBuilderBase &Builder) {
  if (Gain.InStraightLine)
    return Builder.getTrue();
  // A wrong forecast costs only time, so what it rests on is not checked.
  Conditions Ignored;
  Indices &Algebra = Limits.algebra();
  // For each loop, the work of a thread in iterations, times Pace.
  std::set<std::pair<Polynomial, Polynomial>> Estimates;
  bool Unknown = false;
  for (const Loop *Inner : Gain.Loops) {
    Polynomial Work = 1, Pace = 1;
    for (const Loop *L = Inner; L; L = L->getParentLoop()) {
      std::optional<Form> GoesOn = Algebra.continuation(*L);
      auto Line =
          GoesOn ? GoesOn->Value.linearIn(Algebra.counter(*L)) : std::nullopt;
      std::optional<Polynomial> Room =
          Line && Algebra.isFixed(Line->first)
              ? Limits.upper(Line->second - Line->first, L->getHeader(),
                             Ignored)
              : std::nullopt;
      Work = Room ? Work * (*Room + 1) : Polynomial::invalid();
      Pace = Room ? Pace * -Line->first : Pace;
    }
    if (Work.isValid() && Pace.isValid())
      Estimates.insert({Work, Pace});
    else
      Unknown = true;
  }

  LaunchGuardBuilder Launch(Builder, Algebra);
  Value *Busy = emitIsBusy(Builder), *Any = Unknown ? Busy : Builder.getFalse();
  for (const auto &[Work, Pace] : Estimates) {
    // Threads that take turns fill the device, so they gain less from each.
    constexpr int64_t Idle = 6 * MinTripsToGuard,
                      TakingTurns = 4 * MinTripsToGuard;
    Value *Least =
        Pace.asConstant()
            ? Builder.CreateSelect(Busy, Builder.getInt64(MinTripsToGuard),
                                   Builder.getInt64(Idle))
            : Builder.getInt64(TakingTurns);
    Value *Needed = Builder.CreateMul(Launch.evaluateWrapping(Pace), Least);
    Any = Builder.CreateOr(
        Builder.CreateICmpSGE(Launch.evaluateWrapping(Work), Needed), Any);
  }
  return Any;
}

int64_t cudaclang::tripsToRepayBatching(const LoopStreams &Walk,
                                        bool GathersRows) {
  // LLVM's own unrolling does as well on a few iterations, unless they are held
  // up by a store or each take a line of their own.
  constexpr int64_t Short = 8, Long = 32;
  bool Strided = !Walk.Continuation.linearIn(Walk.Counter)->first.asConstant();
  bool Stores = any_of(Walk.Streams, std::mem_fn(&Stream::Written));
  if (Strided)
    return Stores ? 2 * Short : Short;
  return GathersRows || Stores ? Short : Long;
}

SeparationGain cudaclang::separationGain(const Separation &Apart,
                                         const Body &Fast) {
  const LoopInfo &Loops = Fast.get<LoopAnalysis>();
  const DominatorTree &Dominators = Fast.get<DominatorTreeAnalysis>();
  SeparationGain Gain;
  SmallPtrSet<const Instruction *, 16> Pinning;
  auto Visit = [&](const Access &Store, const Access &Other) {
    if (!Store.IsWrite)
      return;
    const Loop *L = Loops.getLoopFor(Store.Inst->getParent());
    while (L && !L->contains(Other.Inst))
      L = L->getParentLoop();
    if (L) {
      // A store after each run of an inner loop holds up little, unless it can
      // go.
      if ((L->isInnermost() || L->isLoopInvariant(pointerUse(*Store.Inst))) &&
          !is_contained(Gain.Loops, L))
        Gain.Loops.push_back(L);
    } else if (!Other.IsWrite && Dominators.dominates(Store.Inst, Other.Inst)) {
      Pinning.insert(Store.Inst);
    }
  };
  for (auto [Written, Other] : Apart.pairs())
    for (const Access &A : Written->Accesses)
      for (const Access &B : Other->Accesses) {
        Visit(A, B);
        Visit(B, A);
      }
  // Each store that loads wait behind is a round trip to memory, which is worth
  // about what comparing two pairs of arrays costs.
  Gain.InStraightLine =
      Pinning.size() >=
      std::max<size_t>(MinTripsToGuard, Apart.pairs().size() / 2);
  return Gain;
}
