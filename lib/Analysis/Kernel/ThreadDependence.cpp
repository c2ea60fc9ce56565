//===- ThreadDependence.cpp - Along which axes each value varies ----------===//

#include "cudaclang/Analysis/Kernel/ThreadDependence.h"
#include "cudaclang/Analysis/Kernel/Geometry.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace cudaclang;

const DivergentRegion *
ThreadDependence::regionOf(const BasicBlock *Block) const {
  auto Found = find_if(Regions, [&](const DivergentRegion &Region) {
    return Region.Blocks.contains(const_cast<BasicBlock *>(Block));
  });
  return Found == Regions.end() ? nullptr : &*Found;
}

/// Grows a region around \p Branching until it has one way in and one way out.
bool ThreadDependence::addRegion(BasicBlock &Branching,
                                 const DominatorTree &Dominators,
                                 const PostDominatorTree &PostDominators) {
  DivergentRegion New{&Branching, nullptr, {}};
  while (true) {
    if (const DivergentRegion *Around = regionOf(New.Entry))
      New.Entry = Around->Entry;
    BasicBlock *Join = PostDominators.getNode(New.Entry)->getIDom()->getBlock();
    if (Join && New.Exit)
      Join = PostDominators.findNearestCommonDominator(New.Exit, Join);
    if (!Join)
      return false;
    New.Exit = Join;

    New.Blocks.clear();
    auto Follow = [&](BasicBlock *Block) {
      for (BasicBlock *Next : successors(Block))
        if (Next != New.Exit)
          New.Blocks.insert(Next);
    };
    Follow(New.Entry);
    for (size_t Next = 0; Next < New.Blocks.size(); ++Next)
      Follow(New.Blocks[Next]);
    if (!New.Blocks.contains(New.Entry) &&
        all_of(New.Blocks, [&](BasicBlock *Block) {
          return all_of(predecessors(Block), [&](BasicBlock *From) {
            return From == New.Entry || New.Blocks.contains(From);
          });
        }))
      break;
    const DomTreeNode *Above = Dominators.getNode(New.Entry)->getIDom();
    if (!Above)
      return false;
    New.Entry = Above->getBlock();
  }

  erase_if(Regions, [&](const DivergentRegion &Old) {
    return Old.Entry == New.Entry || New.Blocks.contains(Old.Entry);
  });
  // A swallowed region that reaches further out would be left half covered.
  bool Covered = &Branching == New.Entry || New.Blocks.contains(&Branching);
  Regions.push_back(std::move(New));
  return Covered;
}

bool ThreadDependence::widen(const Instruction &I, AxisSet More) {
  AxisSet &Own = Axes[&I];
  bool Grows = More & ~Own;
  Own |= More;
  return Grows;
}

bool ThreadDependence::widen(DivergentRegion &Region) {
  SmallVector<const Instruction *> Members{Region.Entry->getTerminator()};
  for (BasicBlock *Block : Region.Blocks)
    append_range(Members, make_pointer_range(*Block));
  for (const Instruction *I : Members)
    Region.Axes |= axesOf(I);
  // What a phi takes from the region travels through each thread's own copy.
  for (const PHINode &Phi : Region.Exit->phis()) {
    Members.push_back(&Phi);
    for (auto [From, Value] : zip(Phi.blocks(), Phi.incoming_values()))
      if (From == Region.Entry || Region.Blocks.contains(From))
        Region.Axes |= axesOf(Value);
  }
  bool Changed = false;
  for (const Instruction *I : Members)
    Changed |= widen(*I, Region.Axes);
  return Changed;
}

std::optional<ThreadDependence>
ThreadDependence::compute(Function &F, const DominatorTree &Dominators,
                          const PostDominatorTree &PostDominators,
                          AxisSet Wanted) {
  ThreadDependence Result;
  ReversePostOrderTraversal<Function *> Order(&F);
  // Sets of axes and regions only grow, so this ends.
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (BasicBlock *Block : Order) {
      for (const Instruction &I : *Block) {
        AxisSet Found = 0;
        if (std::optional<Coordinate> C = matchCoordinate(&I);
            C && C->What == Coordinate::GlobalIndex)
          Found = Wanted & 1 << C->Axis;
        for (const Value *Operand : I.operand_values())
          Found |= Result.axesOf(Operand);
        Changed |= Result.widen(I, Found);
      }
      if (!Result.axesOf(Block->getTerminator()) || Result.regionOf(Block) ||
          any_of(Result.Regions, [&](const DivergentRegion &Region) {
            return Region.Entry == Block;
          }))
        continue;
      if (!Result.addRegion(*Block, Dominators, PostDominators))
        return std::nullopt;
      Changed = true;
    }
    for (DivergentRegion &Region : Result.Regions)
      Changed |= Result.widen(Region);
  }
  return Result;
}
