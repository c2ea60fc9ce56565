//===- Schedule.cpp - Issue a region's loads first and its stores last ----===//

#include "Schedule.h"
#include "cudaclang/Analysis/Kernel/Footprints.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace cudaclang;

namespace {

class Scheduler {
public:
  Scheduler(ArrayRef<BasicBlock *> Region, RegionMemory &Memory);
  void run();

private:
  unsigned position(const BasicBlock *Block) const {
    return Positions.at(Block);
  }
  bool isInside(const Value *V) const {
    const auto *I = dyn_cast<Instruction>(V);
    return I && Positions.contains(I->getParent());
  }
  bool alwaysRuns(const BasicBlock *Block) const {
    return Followers[0].test(position(Block));
  }
  /// The first block that runs exactly when \p Block does.
  BasicBlock *leader(const BasicBlock *Block) const;

  void forwardStores();
  bool isReady(const Value *V);
  bool isPredicateReady(const BasicBlock *Block);
  Value *lift(Value *V);
  Value *predicate(BasicBlock *Block);
  void checkAddresses(ArrayRef<LoadInst *> Loads);
  void issue(LoadInst &Load, Value *Predicate);
  bool liftLoads();
  void sinkStores();

  SmallVector<BasicBlock *> Blocks;
  RegionMemory &Memory;
  /// Inserts before the region, at the end of what has been lifted out of it.
  IRBuilder<> Builder;
  DenseMap<const BasicBlock *, unsigned> Positions;
  /// For each block, those that dominate it and those that post-dominate it.
  SmallVector<BitVector> Forerunners, Followers;
  /// The accesses still in the region, in order.
  SmallVector<Instruction *> Accesses;
  SmallPtrSet<const Instruction *, 16> Movable, Checked;
  DenseMap<const Value *, bool> Ready;
  DenseMap<const BasicBlock *, Value *> Predicates;
};

} // namespace

Scheduler::Scheduler(ArrayRef<BasicBlock *> Region, RegionMemory &Memory)
    : Blocks(Region), Memory(Memory), Builder(Region[0]->getContext()) {
  BasicBlock *Top = Blocks[0];
  Blocks[0] = Top->splitBasicBlock(Top->getFirstNonPHIOrDbgOrAlloca());
  Builder.SetInsertPoint(Top->getTerminator());

  unsigned Count = Blocks.size();
  for (auto [Position, Block] : enumerate(Blocks)) {
    Positions[Block] = Position;
    for (Instruction &I : *Block)
      if (isGlobalAccess(I))
        Accesses.push_back(&I);
  }
  auto Meet = [&](SmallVector<BitVector> &Sets, unsigned Own, bool IsEnd,
                  auto Neighbours) {
    Sets[Own].resize(Count, !IsEnd);
    if (!IsEnd)
      for (BasicBlock *Neighbour : Neighbours)
        Sets[Own] &= Sets[position(Neighbour)];
    Sets[Own].set(Own);
  };
  Forerunners.resize(Count);
  Followers.resize(Count);
  for (unsigned Up = 0, Down = Count - 1; Up < Count; ++Up, --Down) {
    Meet(Forerunners, Up, Up == 0, predecessors(Blocks[Up]));
    Meet(Followers, Down, Up == 0, successors(Blocks[Down]));
  }
}

BasicBlock *Scheduler::leader(const BasicBlock *Block) const {
  unsigned Own = position(Block);
  return Blocks[*find_if(Forerunners[Own].set_bits(), [&](unsigned Earlier) {
    return Followers[Earlier].test(Own);
  })];
}

/// Replaces each load of a value that the region has just stored, and finds the
/// loads that no earlier store holds back.
void Scheduler::forwardStores() {
  SmallVector<StoreInst *> Stores;
  for (Instruction *&I : Accesses) {
    if (auto *Store = dyn_cast<StoreInst>(I)) {
      Stores.push_back(Store);
      continue;
    }
    Overlap Found = Overlap::None;
    auto Latest = find_if(reverse(Stores), [&](const StoreInst *Store) {
      Found = Memory.relate(*Store, *I);
      if (Found == Overlap::Checkable)
        Checked.insert(I);
      return Found == Overlap::Exact || Found == Overlap::Possible;
    });
    if (Latest == Stores.rend()) {
      Movable.insert(I);
    } else if (Value *Stored = (*Latest)->getValueOperand();
               Found == Overlap::Exact && Stored->getType() == I->getType() &&
               Forerunners[position(I->getParent())].test(
                   position((*Latest)->getParent()))) {
      // Left for dead-code elimination, since the caller may know it by
      // address.
      I->replaceAllUsesWith(Stored);
      I = nullptr;
    }
  }
  erase(Accesses, nullptr);
}

/// Whether \p V can be computed before the region from what is there already.
bool Scheduler::isReady(const Value *V) {
  if (!isInside(V))
    return true;
  if (auto It = Ready.find(V); It != Ready.end())
    return It->second;
  const auto *I = cast<Instruction>(V);
  bool Result =
      !isa<PHINode>(I) &&
      (!I->mayReadOrWriteMemory() || LaunchValues().isUniform(I)) &&
      (isSafeToSpeculativelyExecute(I) ||
       (I->isIntDivRem() && alwaysRuns(I->getParent()) && Checked.empty())) &&
      all_of(I->operand_values(), [&](const Value *V) { return isReady(V); });
  return Ready[V] = Result;
}

bool Scheduler::isPredicateReady(const BasicBlock *Block) {
  Block = leader(Block);
  if (Block == Blocks[0])
    return true;
  if (auto It = Ready.find(Block); It != Ready.end())
    return It->second;
  bool Result = all_of(predecessors(Block), [&](const BasicBlock *From) {
    const auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
    return Branch &&
           (Branch->isUnconditional() || isReady(Branch->getCondition())) &&
           isPredicateReady(From);
  });
  return Ready[Block] = Result;
}

Value *Scheduler::lift(Value *V) {
  if (!isInside(V))
    return V;
  auto *I = cast<Instruction>(V);
  for (Value *Operand : I->operand_values())
    lift(Operand);
  I->dropUBImplyingAttrsAndMetadata();
  I->moveBefore(Builder.GetInsertPoint());
  return I;
}

/// The condition under which \p Block runs; null if it always does.
Value *Scheduler::predicate(BasicBlock *Block) {
  Block = leader(Block);
  if (Block == Blocks[0] || Predicates.contains(Block))
    return Predicates.lookup(Block);
  Value *Any = nullptr;
  for (BasicBlock *From : predecessors(Block)) {
    Value *Edge = predicate(From);
    if (!From->getUniqueSuccessor()) {
      auto *Branch = cast<BranchInst>(From->getTerminator());
      Value *Taken = lift(Branch->getCondition());
      if (Branch->getSuccessor(0) != Block)
        Taken = Builder.CreateNot(Taken);
      // Not a plain "and": a condition that is not reached may be poison.
      Edge = Edge ? Builder.CreateLogicalAnd(Edge, Taken) : Taken;
    }
    assert(Edge && "the block would always run");
    Any = Any ? Builder.CreateLogicalOr(Any, Edge) : Edge;
  }
  return Predicates[Block] = Any;
}

void Scheduler::checkAddresses(ArrayRef<LoadInst *> Loads) {
  Value *Conflict = nullptr;
  for (LoadInst *Load : Loads) {
    if (!Checked.contains(Load))
      continue;
    Value *Hit = Memory.emitCheck(Builder, *Load);
    if (Value *Runs = predicate(Load->getParent()))
      Hit = Builder.CreateLogicalAnd(Runs, Hit);
    Conflict = Conflict ? Builder.CreateOr(Conflict, Hit) : Hit;
  }
  if (!Conflict)
    return;
  Value *Clear = Builder.CreateNot(Builder.CreateFreeze(Conflict));
  BasicBlock *Before = Builder.GetInsertBlock();
  BasicBlock *After = Before->splitBasicBlock(Builder.GetInsertPoint());
  auto *Branch = BranchInst::Create(After, Memory.Fallback, Clear);
  ReplaceInstWithInst(Before->getTerminator(), Branch);
  Builder.SetInsertPoint(After->getTerminator());
}

void Scheduler::issue(LoadInst &Load, Value *Predicate) {
  Instruction *End = &*Builder.GetInsertPoint();
  if (!Predicate) {
    Load.moveBefore(End->getIterator());
    return;
  }
  // ptxas turns the branch into a predicate on the load.
  BasicBlock *Skipping = End->getParent();
  Instruction *Inside = SplitBlockAndInsertIfThen(Predicate, End, false);
  Builder.SetInsertPoint(End);
  PHINode *Result = Builder.CreatePHI(Load.getType(), 2);
  Load.replaceAllUsesWith(Result);
  Load.moveBefore(Inside->getIterator());
  Result->addIncoming(&Load, Inside->getParent());
  Result->addIncoming(Constant::getNullValue(Load.getType()), Skipping);
}

/// Lifts the loads that wait for no other load in the region.
bool Scheduler::liftLoads() {
  Ready.clear();
  SmallVector<LoadInst *> Loads;
  erase_if(Accesses, [&](Instruction *I) {
    if (!Movable.contains(I) || !isReady(getLoadStorePointerOperand(I)) ||
        !isPredicateReady(I->getParent()))
      return false;
    Loads.push_back(cast<LoadInst>(I));
    return true;
  });
  for (LoadInst *Load : Loads) {
    lift(Load->getPointerOperand());
    predicate(Load->getParent());
  }
  checkAddresses(Loads);
  // Unconditional loads share one block, where they can become vectors.
  std::stable_partition(Loads.begin(), Loads.end(), [&](LoadInst *Load) {
    return alwaysRuns(Load->getParent());
  });
  for (LoadInst *Load : Loads)
    issue(*Load, predicate(Load->getParent()));
  return !Loads.empty();
}

void Scheduler::sinkStores() {
  SmallVector<Instruction *> Staying;
  SmallVector<StoreInst *> Sunk, Overwritten;
  Instruction *End = Blocks.back()->getTerminator();
  for (Instruction *I : reverse(Accesses)) {
    auto *Store = dyn_cast<StoreInst>(I);
    auto Is = [&](Overlap Kind) {
      return [&, Kind](const Instruction *Later) {
        return Memory.relate(*Store, *Later) == Kind;
      };
    };
    if (!Store || !alwaysRuns(I->getParent()) ||
        !all_of(Staying, Is(Overlap::None))) {
      Staying.push_back(I);
    } else if (any_of(Sunk, Is(Overlap::Exact))) {
      Overwritten.push_back(Store);
    } else {
      Store->moveBefore(End->getIterator());
      End = Store;
      Sunk.push_back(Store);
    }
  }
  for (StoreInst *Store : Overwritten)
    Store->eraseFromParent();
}

void Scheduler::run() {
  forwardStores();
  // Each round is one more level of indirection.
  constexpr unsigned MaxRounds = 3;
  for (unsigned Round = 0; Round < MaxRounds && liftLoads(); ++Round)
    ;
  sinkStores();
}

void cudaclang::scheduleRegion(ArrayRef<BasicBlock *> Region,
                               RegionMemory &Memory) {
  Scheduler(Region, Memory).run();
}
