//===- Shapes.cpp - Which variants a kernel gets, and when each pays ------===//

#include "Shapes.h"
#include "../FastPaths/Alignment.h"
#include "Stage.h"
#include "cudaclang/Analysis/Kernel/ThreadDependence.h"
#include "cudaclang/Analysis/Synchronization.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include <numeric>

using namespace llvm;
using namespace cudaclang;
using runtime::Mapping;

/// In instructions: a load whose lanes share a line, and one whose lanes do
/// not.
static constexpr double LoadCost = 4, ScatteredCost = 32;
/// And what it adds if no other load wants the same bytes.
static constexpr double StreamedCost = 32;
/// The work of a whole tile.
static constexpr unsigned MaxTileWork = 1000;
/// A thread with more than this to compute no longer waits for memory.
static constexpr unsigned MemoryBoundWork = 100;
/// The threads that a multiprocessor can hold.
static constexpr uint32_t FullLoad = 2048;
/// Up to this many, each can have all the registers that it wants.
static constexpr uint32_t LightLoad = 384;

namespace {

/// The global accesses of some blocks.
struct Traffic {
  Traffic(const Body &Kernel, ArrayRef<BasicBlock *> Blocks)
      : Algebra(Kernel.function(), Kernel.get<LoopAnalysis>(),
                Kernel.get<DominatorTreeAnalysis>()) {
    for (BasicBlock *Block : Blocks)
      for (Instruction &I : *Block)
        if (isGlobalAccess(I))
          Accesses.emplace_back(I, Algebra);
  }

  /// By how much \p One moves from thread to thread, if exactly known.
  std::optional<Polynomial> step(const Access &One, unsigned Axis) const;
  /// Whether every thread and iteration gives \p One another address.
  bool isStreamed(const Access &One, Symbol Counter, unsigned NumAxes) const;
  /// The distinct addresses that \p Count neighbours load.
  unsigned distinctLoads(unsigned Axis, unsigned Count) const;
  /// The neighbours along x whose narrowest accesses fill a vector, or zero if
  /// adjacent threads cannot use vectors. Adds to \p Needed what that takes.
  unsigned vectorTile(Pitches &Needed,
                      std::optional<Symbol> Counter = {}) const;

  Indices Algebra;
  SmallVector<Access> Accesses;
};

} // namespace

static SmallVector<BasicBlock *> blocksOf(const Body &Kernel) {
  return SmallVector<BasicBlock *>(make_pointer_range(Kernel.function()));
}

std::optional<Polynomial> Traffic::step(const Access &One,
                                        unsigned Axis) const {
  Coordinate Index{Coordinate::GlobalIndex, Axis};
  if (!dependsOn(pointerUse(*One.Inst),
                 [&](Coordinate C) { return C == Index; }))
    return 0;
  auto Line = One.Where
                  ? One.Where->Offset.Value.linearIn(Indices::coordinate(Index))
                  : std::nullopt;
  if (!Line || Line->first.isZero() || !One.Where->Offset.Needs.empty() ||
      !Algebra.isFixed(Line->first) ||
      !Algebra.laneStep(Line->second, Axis).isZero())
    return std::nullopt;
  return Line->first;
}

bool Traffic::isStreamed(const Access &One, Symbol Counter,
                         unsigned NumAxes) const {
  auto Line =
      One.Where ? One.Where->Offset.Value.linearIn(Counter) : std::nullopt;
  return Line && !Line->first.isZero() &&
         none_of(seq(NumAxes), [&](unsigned Axis) {
           Polynomial Step = Algebra.laneStep(One.Where->Offset.Value, Axis);
           return Step.isZero() || Step == Line->first || Step == -Line->first;
         });
}

unsigned Traffic::distinctLoads(unsigned Axis, unsigned Count) const {
  std::set<std::pair<Value *, Polynomial>> Seen;
  unsigned Irregular = 0;
  for (const Access &One : Accesses) {
    if (One.IsWrite)
      continue;
    std::optional<Polynomial> Step = step(One, Axis);
    if (!Step || !One.Where)
      Irregular += Step ? 1 : Count;
    else
      for (unsigned Member = 0; Member < Count; ++Member)
        Seen.insert(
            {One.Where->Base, One.Where->Offset.Value + *Step * Member});
  }
  return Seen.size() + Irregular;
}

unsigned Traffic::vectorTile(Pitches &Needed,
                             std::optional<Symbol> Counter) const {
  int64_t Narrowest = VectorBytes;
  for (const Access &One : Accesses) {
    std::optional<Polynomial> Step = step(One, 0);
    // A look-up table is as scattered in any arrangement.
    if (Step == Polynomial(0) ||
        (!One.IsWrite && lanePattern(One, Algebra, 0) == LanePattern::Apart &&
         !Step))
      continue;
    if (!Step || !Step->asConstant() ||
        std::abs(Step->constantTerm()) > VectorBytes)
      return 0;
    Symbol Index = Indices::coordinate({Coordinate::GlobalIndex, 0});
    Polynomial Rest = One.Where->Offset.Value.filter([&](const Term &T) {
      return T.Factors != Monomial{Index} &&
             (!Counter || T.Factors != Monomial{*Counter});
    });
    std::optional<Pitches> Own = pitchesOf(Rest, Algebra);
    if (!Own)
      return 0;
    Needed.merge(*Own);
    Narrowest =
        std::min(Narrowest, std::gcd(Step->constantTerm(), VectorBytes));
  }
  return VectorBytes / Narrowest;
}

unsigned cudaclang::bestLaneAxis(const Body &Kernel, const IndexSpace &Space) {
  Traffic All(Kernel, blocksOf(Kernel));
  auto Cost = [&](unsigned Axis) {
    double Sum = 0;
    for (const Access &One : All.Accesses)
      Sum += (lanePattern(One, All.Algebra, Axis) == LanePattern::Apart
                  ? ScatteredCost
                  : LoadCost) *
             std::pow(16, Kernel.get<LoopAnalysis>().getLoopDepth(
                              One.Inst->getParent()));
    return Sum;
  };
  unsigned Best = 0;
  for (unsigned Axis = 1; Axis < Space.NumUsed; ++Axis)
    if (Cost(Axis) < Cost(Best) / 2)
      Best = Axis;
  return Best;
}

const Loop *cudaclang::busiestLoop(const Body &Kernel) {
  const Loop *Busiest = nullptr;
  auto Weight = [](const Loop *L) {
    return std::pair(L->getLoopDepth(), countWork(L->getBlocks()));
  };
  for (const Loop *L : Kernel.get<LoopAnalysis>().getLoopsInPreorder())
    if (L->isInnermost() && loadsFromGlobal(*L) &&
        (!Busiest || Weight(L) > Weight(Busiest)))
      Busiest = L;
  return Busiest;
}

bool cudaclang::mayTile(const Body &Kernel) {
  // Each member would need a copy of what is on the stack.
  return countWork(blocksOf(Kernel)) <= MaxTileWork &&
         none_of(instructions(Kernel.function()), IsaPred<AllocaInst>);
}

bool cudaclang::wantsDeepVariant(Function &Kernel,
                                 FunctionAnalysisManager &Analyses) {
  // Threads that cooperate were given their geometry with some thought.
  return !Analyses.getResult<LoopAnalysis>(Kernel).empty() &&
         !looksLikeLargeGrid(Kernel) &&
         all_of(instructions(Kernel), [](const Instruction &I) {
           return is_contained({SyncKind::None, SyncKind::Call},
                               classifySync(I));
         });
}

void cudaclang::dropUnlikely(SmallVectorImpl<Shape> &Shapes, double Points) {
  constexpr double FewestMultiprocessors = 48, MostMultiprocessors = 192;
  if (Points == Interval::Infinity)
    return;
  erase_if(Shapes, [&](const Shape &S) {
    return all_of(S.Mappings, [&](const Mapping &M) {
      return Points < M.LeastLoad * FewestMultiprocessors ||
             Points > M.MostLoad * MostMultiprocessors;
    });
  });
}

BatchBudget cudaclang::budgetForRim() {
  return {/*Registers=*/32,       /*MaxDepth=*/8,
          /*MaxInstructions=*/64,
          /*Peels=*/false,        /*UnrollsRest=*/false,
          /*HasMiddle=*/false};
}

static Shape tiled(unsigned AlongX, unsigned AlongY, unsigned NumAxes,
                   uint32_t LeastLoad, uint32_t Flags = 0) {
  Shape S;
  Mapping &M = S.Mappings.emplace_back();
  M.Tile[0] = AlongX;
  M.Tile[1] = AlongY;
  M.Block[0] = NumAxes > 1 && !(Flags & Mapping::Spaced) ? 32 : 128;
  M.Block[1] = 128 / M.Block[0];
  M.Flags = Mapping::Regroups | Flags;
  M.LeastLoad = LeastLoad;
  S.Name = "tile" + std::to_string(AlongX) + "x" + std::to_string(AlongY);
  S.Summary = "one thread does the work of " + std::to_string(AlongX) +
              (AlongY > 1 ? " by " + std::to_string(AlongY) : "");
  S.Registers = RegistersOfLargestBlock;
  S.Batches = {/*Registers=*/48, /*MaxDepth=*/16, /*MaxInstructions=*/256,
               /*Peels=*/false, /*UnrollsRest=*/false};
  return S;
}

static Shape untiled(StringRef Name, StringRef Summary,
                     const IndexSpace *Space) {
  Shape S = tiled(1, 1, Space ? Space->NumUsed : 1, 0);
  S.Name = Name;
  S.Summary = Summary;
  S.Batches = {/*Registers=*/32, /*MaxDepth=*/16, /*MaxInstructions=*/192};
  Mapping &M = S.Mappings[0];
  M.Flags = Space ? uint32_t(Mapping::Regroups) : 0;
  // As many threads as can have the most registers that there are.
  M.MostRequested = !Space || Space->Natural ? 256 : 0;
  return S;
}

static Shape aligned(Shape S) {
  S.Aligns = true;
  S.Name += "v";
  S.Summary += ", with 16-byte accesses";
  return S;
}

/// For kernels that have few loads in flight only because each thread has so
/// little to do, and for stencils.
static SmallVector<Shape, 0> tilesWithoutLoop(const Body &Interior,
                                              unsigned NumAxes) {
  Traffic All(Interior, blocksOf(Interior));
  unsigned Work = countWork(blocksOf(Interior)),
           Loads = All.distinctLoads(0, 1);
  constexpr unsigned Rows = 4, MaxLoads = 96;
  constexpr uint32_t LeastLoad = FullLoad * 3 / 2;
  auto Reuses = [&](unsigned Axis) {
    return Axis < NumAxes &&
           3 * All.distinctLoads(Axis, Rows) <= 2 * Rows * Loads;
  };
  // Each thread already has enough bytes on their way.
  int64_t Bytes = 0;
  for (const Access &One : All.Accesses)
    Bytes += !One.IsWrite && All.step(One, 0) != Polynomial(0) ? One.Size : 0;
  bool Starved = Work <= MemoryBoundWork && Bytes <= 2 * VectorBytes &&
                 none_of(All.Accesses, [](const Access &One) {
                   return One.Size >= VectorBytes;
                 });
  if ((!Starved && !Reuses(0) && !Reuses(1)) || Work * Rows > MaxTileWork)
    return {};

  SmallVector<Shape, 0> Shapes;
  Pitches Needed;
  unsigned Wide = All.vectorTile(Needed);
  // Even a byte takes a register once it is unpacked.
  constexpr unsigned MaxNarrowLoads = 48;
  while (Wide > 4 && (Wide * Work > MaxTileWork / 2 ||
                      All.distinctLoads(0, Wide) > MaxNarrowLoads))
    Wide /= 2;
  if (Wide > 1 && All.distinctLoads(0, Wide) <= MaxLoads) {
    unsigned Tall =
        Reuses(1) && Wide <= 4 && 2 * Wide * Work <= MaxTileWork / 2 ? 2 : 1;
    Shapes.push_back(aligned(tiled(Wide, Tall, NumAxes, LeastLoad)));
    if (Needed.empty())
      return Shapes;
  } else if (Starved && NumAxes > 1 && Interior.function().size() == 1 &&
             Work * Rows * Rows <= MaxTileWork / 2 &&
             any_of(All.Accesses, [&](const Access &One) {
               return All.step(One, 1) == Polynomial(One.Size);
             })) {
    // A transposition: square tiles make vectors on both sides.
    Mapping &M =
        Shapes.emplace_back(aligned(tiled(Rows, Rows, NumAxes, LeastLoad)))
            .Mappings[0];
    M.Block[0] = 8;
    M.Block[1] = 16;
  }
  if (NumAxes > 1 && All.distinctLoads(1, Rows) <= MaxLoads)
    Shapes.push_back(tiled(1, Rows, NumAxes, LeastLoad));
  else if (Starved && Shapes.empty())
    Shapes.push_back(tiled(Rows, 1, NumAxes, LeastLoad, Mapping::Spaced));
  return Shapes;
}

namespace {

/// What one iteration costs a thread, alone and in a tile.
struct LoopCost {
  double Alone, InTile;
};

} // namespace

/// For \p Count neighbours along \p Axis. \p Slides says that their overlapping
/// windows become vectors.
static LoopCost tileCost(const Body &Interior, const Loop &L, Traffic &Inside,
                         unsigned NumAxes, unsigned Axis, unsigned Count,
                         bool Slides) {
  std::optional<ThreadDependence> Dependence = ThreadDependence::compute(
      Interior.function(), Interior.get<DominatorTreeAnalysis>(),
      Interior.get<PostDominatorTreeAnalysis>(), 1 << Axis);
  if (!Dependence || Dependence->regionOf(L.getHeader()))
    return {0, Interval::Infinity};
  double Shared = 0, Own = 0;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      // Batches step addresses and counters almost for free.
      bool IsIndexing = I.getType()->isIntOrPtrTy() && !Dependence->axesOf(&I);
      if (!isGlobalAccess(I) && !IsIndexing)
        (Dependence->axesOf(&I) ? Own : Shared) += workOf(I);
    }
  double Before = Shared + Own;
  Symbol Counter = Inside.Algebra.counter(L);
  for (const Access &One : Inside.Accesses) {
    LanePattern Pattern = lanePattern(One, Inside.Algebra, 0);
    double Cost = Pattern == LanePattern::Apart ? ScatteredCost : LoadCost;
    Before += Cost;
    if (Slides && Pattern == LanePattern::Adjacent && One.Where &&
        Inside.step(One, 0) == One.Where->Offset.Value.linearIn(Counter)
                                   .value_or(std::pair(0, 0))
                                   .first)
      Cost /= 2;
    (Dependence->axesOf(One.Inst) ? Own : Shared) += Cost;
    // What is read once and never again comes no faster than memory delivers
    // it.
    if (Pattern != LanePattern::Same &&
        Inside.isStreamed(One, Counter, NumAxes)) {
      Before += StreamedCost;
      Own += StreamedCost;
    }
  }
  return {Before, Own + Shared / Count};
}

static SmallVector<Shape, 0> tilesWithLoop(const Body &Kernel,
                                           const Body &Interior,
                                           unsigned NumAxes, bool AllBounded) {
  constexpr unsigned Side = 4;
  unsigned Work = countWork(blocksOf(Interior));
  if (NumAxes > 1 && AllBounded && Work * Side * Side <= 2 * MaxTileWork &&
      canStage(Interior)) {
    Shape S = tiled(Side, Side, NumAxes, LightLoad, Mapping::Cooperative);
    S.Summary += ", with operands staged in shared memory";
    S.Registers = 2 * RegistersOfLargestBlock;
    Mapping &M = S.Mappings[0];
    M.Block[0] = 16;
    M.Block[1] = 8;
    M.LeastTrips = 4;
    return {S};
  }
  const Loop *L = busiestLoop(Interior);
  if (!L || Work * Side > MaxTileWork)
    return {};

  Traffic Inside(Interior, L->getBlocks());
  Pitches Needed;
  bool Slides = Inside.vectorTile(Needed, Inside.Algebra.counter(*L)) > 1 &&
                Needed.empty();
  // Outside a tile, each iteration also pays for the edge cases.
  const Loop *General = busiestLoop(Kernel);
  double Edges = General ? std::max(double(countWork(General->getBlocks())) -
                                        countWork(L->getBlocks()),
                                    0.0)
                         : 0;
  auto Gain = [&](unsigned Axis, bool Vectors) {
    LoopCost Cost =
        tileCost(Interior, *L, Inside, NumAxes, Axis, Side, Vectors);
    return (Cost.Alone + Edges) / Cost.InTile;
  };
  double Down = NumAxes > 1 ? Gain(1, false) : 0;
  double Across = NumAxes > 1 && !Slides ? 0 : Gain(0, Slides);
  constexpr double LeastGain = 1.25;
  if (std::max(Down, Across) < LeastGain)
    return {};
  constexpr uint32_t LeastLoad = Side * LightLoad;
  Shape S = Down >= Across ? tiled(1, Side, NumAxes, LeastLoad)
            : Slides ? aligned(tiled(Side, 1, NumAxes, LeastLoad))
                     : tiled(Side, 1, NumAxes, LeastLoad, Mapping::Spaced);
  // Streams that all threads share can still be read as vectors.
  S.Aligns |= NumAxes == 1;
  S.Mappings[0].LeastTrips = 2;
  if (L->getLoopDepth() > 2)
    S.Registers += S.Registers / 2;
  return {S};
}

SmallVector<Shape, 0> cudaclang::chooseTiles(const Body &Kernel,
                                             const Body &Interior,
                                             const IndexSpace &Space,
                                             bool AllBounded) {
  Interior.prepareLoops();
  return Interior.get<LoopAnalysis>().empty()
             ? tilesWithoutLoop(Interior, Space.NumUsed)
             : tilesWithLoop(Kernel, Interior, Space.NumUsed, AllBounded);
}

void cudaclang::addUntiled(SmallVectorImpl<Shape> &Shapes, const Body &Kernel,
                           const IndexSpace *Space, Preparation Prepared) {
  // Fewer iterations take no longer than the extra code takes to fetch.
  uint32_t LongLoop = Prepared.FreedLoops ? 16 : 2 * LongTrips;
  const Loop *L = busiestLoop(Kernel);
  bool Rearranged = Prepared.SwappedAxes || Prepared.AddedAxis;
  if (!Shapes.empty() && (Rearranged || (L && Space->NumUsed > 1))) {
    // A tiled variant has an untiled body already, for its rim.
    Mapping M = Shapes.back().Mappings[0];
    M.Flags |= Mapping::RimOnly;
    M.LeastLoad = 0;
    M.MostLoad = Rearranged ? UINT32_MAX : LightLoad;
    M.LeastTrips = Rearranged ? 0 : LongLoop;
    Shapes.back().Mappings.push_back(M);
  } else if (Rearranged) {
    Shapes.push_back(untiled("regrouped", "one thread for each point", Space));
  } else if (L) {
    Shape &S = Shapes.emplace_back(untiled(
        "deep", "for grids too small to fill the device: many loads in flight",
        Space));
    S.Registers = 255;
    S.Batches = {/*Registers=*/144, /*MaxDepth=*/64, /*MaxInstructions=*/448};
    S.Batches.PrefetchedBatches = 2;
    S.NeedsBatches = true;
    Mapping &M = S.Mappings[0];

    M.MostLoad = LightLoad;
    M.LeastTrips = LongLoop;

    // A multiprocessor serves one scattered lane a cycle, so even a single warp
    // is better spread over several.
    Traffic Inside(Kernel, L->getBlocks());
    if (any_of(Inside.Accesses, [&](const Access &One) {
          return lanePattern(One, Inside.Algebra, 0) == LanePattern::Apart;
        })) {
      M.LeastBlock = 8;
      M.LeastTrips = std::max<uint32_t>(LongLoop, LongTrips);
    }
    // Of a loop whose length is unknown, assume little.
    if (!Prepared.KnownTrips)
      M.LeastLoad = 16;
    if (Space)
      S.Summary += ", in blocks spread over all multiprocessors";
  }
  if (Prepared.Cramped && Prepared.FreedLoops && !Rearranged) {
    Shape &S = Shapes.emplace_back(untiled(
        "roomy", "the fast path that its own entry has no registers for",
        Space));
    S.Registers = 2 * RegistersOfLargestBlock;
    S.Mappings[0].MostRequested *= 2;
    S.Mappings[0].LeastTrips = MinTripsToGuard;
  }
  // A loop that was walked in good order by enough threads is better left so.
  if (Prepared.AddedAxis && !Prepared.SwappedAxes)
    for (Shape &S : Shapes)
      for (Mapping &M : S.Mappings)
        M.MostRequestedLoad = FullLoad / 2;
}
