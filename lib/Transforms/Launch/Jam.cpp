//===- Jam.cpp - Run a tile of logical threads as one ---------------------===//

#include "Jam.h"
#include "../FastPaths/Separation.h"
#include "cudaclang/Analysis/Kernel/ThreadDependence.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <deque>

using namespace llvm;
using namespace cudaclang;
using runtime::Mapping;

namespace {

/// Members of the tile are numbered along x first. Member 0 keeps the original
/// instructions.
class Jammer {
public:
  Jammer(Function &F, const Mapping &Shape)
      : F(F), Shape(Shape), Maps(Shape.Tile[0] * Shape.Tile[1]),
        Copies(Maps.size()) {}

  void run(const ThreadDependence &Dependence, bool AllBounded);

private:
  unsigned offset(unsigned Member, unsigned Axis) const {
    return Axis ? Member / Shape.Tile[0] : Member % Shape.Tile[0];
  }
  /// The first member that agrees with \p Member along \p Axes.
  unsigned representative(unsigned Member, AxisSet Axes) const {
    return (Axes & 1 ? offset(Member, 0) : 0) +
           (Axes & 2 ? offset(Member, 1) * Shape.Tile[0] : 0);
  }
  void share(Value *Original, unsigned Member, AxisSet Axes);
  void copyInstruction(Instruction &I, AxisSet Axes);
  void copyRegion(ArrayRef<BasicBlock *> Blocks, AxisSet Axes);
  void placeIndex(Instruction &Read, unsigned Member);

  Function &F;
  const Mapping &Shape;
  std::deque<ValueToValueMapTy> Maps;
  /// The instructions made for each member.
  std::vector<SmallVector<Instruction *>> Copies;
  /// From each copy of a region to the next, made once nothing is remapped.
  SmallVector<std::pair<BasicBlock *, BasicBlock *>> Links;
};

} // namespace

void Jammer::share(Value *Original, unsigned Member, AxisSet Axes) {
  if (unsigned Owner = representative(Member, Axes))
    Maps[Member][Original] = Maps[Owner].lookup(Original);
}

void Jammer::copyInstruction(Instruction &I, AxisSet Axes) {
  Instruction *Last = &I;
  for (unsigned Member = 1; Member < Maps.size(); ++Member) {
    if (representative(Member, Axes) != Member) {
      share(&I, Member, Axes);
      continue;
    }
    Instruction *Copy = I.clone();
    Copy->insertAfter(Last);
    Maps[Member][&I] = Last = Copies[Member].emplace_back(Copy);
  }
}

/// \p Blocks has one way in, at the first, and one way out, from the last.
void Jammer::copyRegion(ArrayRef<BasicBlock *> Blocks, AxisSet Axes) {
  BasicBlock *Previous = Blocks.back(), *Exit = Previous->getSingleSuccessor();
  for (unsigned Member = 1; Member < Maps.size(); ++Member) {
    if (representative(Member, Axes) != Member) {
      for (BasicBlock *Block : Blocks)
        for (Instruction &I : *Block)
          share(&I, Member, Axes);
      continue;
    }
    for (BasicBlock *Block : Blocks) {
      BasicBlock *Copy = CloneBasicBlock(Block, Maps[Member], "", &F);
      Copy->moveBefore(Exit);
      Maps[Member][Block] = Copy;
      append_range(Copies[Member], make_pointer_range(*Copy));
    }
    Links.push_back({Previous, cast<BasicBlock>(Maps[Member][Blocks.front()])});
    Previous = cast<BasicBlock>(Maps[Member][Blocks.back()]);
  }
}

void Jammer::placeIndex(Instruction &Read, unsigned Member) {
  std::optional<Coordinate> C = matchCoordinate(&Read);
  if (!C || C->What != Coordinate::GlobalIndex || C->Axis > 1)
    return;
  IRBuilder<> Builder(&Read);
  bool Spaced = C->Axis == 0 && (Shape.Flags & Mapping::Spaced);
  Value *Index = readCoordinate(Builder, *C);
  if (!Spaced)
    Index = Builder.CreateMul(Index, Builder.getInt32(Shape.Tile[C->Axis]), "",
                              true, true);
  unsigned Offset = offset(Member, C->Axis) * (Spaced ? Shape.Block[0] : 1);
  Read.replaceAllUsesWith(
      Builder.CreateAdd(Index, Builder.getInt32(Offset), "", true, true));
}

void Jammer::run(const ThreadDependence &Dependence, bool AllBounded) {
  SmallVector<std::pair<Instruction *, AxisSet>> Straight;
  for (Instruction &I : instructions(F))
    if (AxisSet Axes = Dependence.axesOf(&I);
        Axes && !I.isTerminator() && !Dependence.regionOf(I.getParent()))
      Straight.push_back({&I, Axes});

  // Each region gets a first and a last block of its own, and then a block that
  // stands between its copies and whatever phis follow.
  SmallVector<std::pair<SmallVector<BasicBlock *>, AxisSet>> Regions;
  for (const DivergentRegion &Region : Dependence.regions()) {
    SmallVector<BasicBlock *> Blocks{
        Region.Entry->splitBasicBlock(Region.Entry->getTerminator())};
    append_range(Blocks, Region.Blocks);
    SmallSetVector<BasicBlock *, 4> Leaving;
    for (BasicBlock *From : predecessors(Region.Exit))
      if (is_contained(Blocks, From))
        Leaving.insert(From);
    Blocks.push_back(
        SplitBlockPredecessors(Region.Exit, Leaving.getArrayRef(), ""));
    Blocks.back()->splitBasicBlock(Blocks.back()->getTerminator());
    Regions.push_back({Blocks, Region.Axes});
  }

  Copies[0].append(make_pointer_range(instructions(F)).begin(),
                   make_pointer_range(instructions(F)).end());
  for (auto [I, Axes] : Straight)
    copyInstruction(*I, Axes);
  for (const auto &[Blocks, Axes] : Regions)
    copyRegion(Blocks, Axes);
  for (auto [Map, Own] : drop_begin(zip(Maps, Copies)))
    for (Instruction *I : Own)
      RemapInstruction(I, Map,
                       RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
  for (auto [From, To] : Links)
    From->getTerminator()->setSuccessor(0, To);

  // Only what is a member's alone is sure to stay clear of the others' stores.
  AxisSet All = (Shape.Tile[0] > 1 ? 1 : 0) | (Shape.Tile[1] > 1 ? 2 : 0);
  SmallVector<SmallVector<Instruction *>> Groups(Maps.size());
  for (Instruction *I : Copies[0])
    if (Dependence.axesOf(I) == All && isGlobalAccess(*I) &&
        (AllBounded || isa<StoreInst>(I)))
      for (auto [Member, Group] : enumerate(Groups))
        Group.push_back(Member ? cast<Instruction>(Maps[Member][I]) : I);
  if (any_of(Groups[0], IsaPred<StoreInst>))
    separateByScopes(Groups, F.getContext());

  for (auto [Member, Own] : enumerate(Copies))
    for (Instruction *I : Own)
      placeIndex(*I, Member);
}

bool cudaclang::jamThreads(const Body &Kernel, const Mapping &Shape,
                           bool AllBounded) {
  Kernel.prepareLoops();
  std::optional<ThreadDependence> Dependence = ThreadDependence::compute(
      Kernel.function(), Kernel.get<DominatorTreeAnalysis>(),
      Kernel.get<PostDominatorTreeAnalysis>(),
      (Shape.Tile[0] > 1 ? 1 : 0) | (Shape.Tile[1] > 1 ? 2 : 0));
  if (!Dependence)
    return false;
  Jammer(Kernel.function(), Shape).run(*Dependence, AllBounded);
  Kernel.changed();
  return true;
}
