//===- Accumulators.cpp - Keep conditional sums in registers --------------===//

#include "Accumulators.h"
#include "cudaclang/Analysis/Kernel/Footprints.h"
#include "cudaclang/Analysis/Synchronization.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace cudaclang;

/// More would not stay in registers.
static constexpr unsigned MaxAccumulators = 16;

namespace {

struct Accumulator {
  SmallVector<Instruction *> Accesses;
  StoreInst *Store;
  Instruction *Entry;
  SmallVector<BasicBlock *> Exits;
  /// Whether reading it before the loop cannot fault.
  bool Readable;
  /// Whether no path through the loop misses the store.
  bool AlwaysStored;
};

} // namespace

/// Whether all that \p Others do to the location of \p Store is in \p Own.
static bool isUndisturbed(const StoreInst &Store, ArrayRef<Instruction *> Own,
                          ArrayRef<Instruction *> Others, BatchAAResults &AA) {
  MemoryLocation Place = MemoryLocation::get(&Store);
  for (const Instruction *I : Own) {
    if (getLoadStoreType(I) != getLoadStoreType(&Store))
      return false;
    Place.AATags = Place.AATags.merge(I->getAAMetadata());
  }
  if (!hasLastingScopes(Store))
    Place.AATags = AAMDNodes();
  return all_of(Others, [&](Instruction *I) {
    if (is_contained(Own, I))
      return true;
    MemoryLocation Seen = Place;
    if (!hasLastingScopes(*I))
      Seen.AATags = AAMDNodes();
    return isNoModRef(AA.getModRefInfo(I, Seen));
  });
}

static void findAccumulators(Loop &L, const DominatorTree &Dominators,
                             BatchAAResults &AA,
                             SmallPtrSetImpl<Instruction *> &Taken,
                             SmallVectorImpl<Accumulator> &Found) {
  SmallVector<Instruction *> Touching;
  MapVector<Value *, SmallVector<Instruction *>> ByPointer;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      if (ordersMemory(classifySync(I)))
        return;
      if (I.mayReadOrWriteMemory())
        Touching.push_back(&I);
      if (isGlobalAccess(I) && !Taken.contains(&I) &&
          L.isLoopInvariant(getLoadStorePointerOperand(&I)))
        ByPointer[getLoadStorePointerOperand(&I)].push_back(&I);
    }
  if (!L.isLoopSimplifyForm() ||
      Touching.size() > KernelFootprints::MaxAccesses)
    return;

  Instruction *Entry = L.getLoopPreheader()->getTerminator();
  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  auto AlwaysRuns = [&](const Instruction *I) {
    return !Exits.empty() && all_of(Exits, [&](const BasicBlock *Exit) {
      return Dominators.dominates(I->getParent(), Exit);
    });
  };
  for (auto &[Pointer, Own] : ByPointer) {
    auto *First = find_if(Own, IsaPred<StoreInst>);
    auto *Store = First == Own.end() ? nullptr : cast<StoreInst>(*First);
    if (!Store || Found.size() == MaxAccumulators ||
        !isUndisturbed(*Store, Own, Touching, AA))
      continue;
    bool AccessedBefore =
        !isa<Constant>(Pointer) && any_of(Pointer->users(), [&](User *U) {
          return getLoadStorePointerOperand(U) == Store->getPointerOperand() &&
                 getLoadStoreType(U) == getLoadStoreType(Store) &&
                 Dominators.dominates(cast<Instruction>(U), Entry);
        });
    bool AlwaysStored = any_of(Own, [&](const Instruction *I) {
      return isa<StoreInst>(I) && AlwaysRuns(I);
    });
    Found.push_back({Own, Store, Entry, Exits,
                     AccessedBefore || any_of(Own, AlwaysRuns), AlwaysStored});
    Taken.insert_range(Own);
  }
}

/// Redirects the accesses to stack slots, which it adds to \p Slots.
static void promote(const Accumulator &Sum,
                    SmallVectorImpl<AllocaInst *> &Slots) {
  Function &F = *Sum.Store->getFunction();
  IRBuilder<> Builder(&F.getEntryBlock(), F.getEntryBlock().begin());
  Type *Ty = getLoadStoreType(Sum.Store), *Bit = Builder.getInt1Ty();
  AllocaInst *Value = Builder.CreateAlloca(Ty),
             *Held = Builder.CreateAlloca(Bit),
             *Dirty = Builder.CreateAlloca(Bit);
  Slots.append({Value, Held, Dirty});

  llvm::Value *Pointer = Sum.Store->getPointerOperand();
  AAMDNodes Tags = Sum.Store->getAAMetadata();
  Align Alignment = Sum.Store->getAlign();
  for (const Instruction *I : Sum.Accesses) {
    Tags = Tags.merge(I->getAAMetadata());
    Alignment = std::min(Alignment, getLoadStoreAlignment(I));
  }
  auto Fetch = [&] {
    LoadInst *Load = Builder.CreateAlignedLoad(Ty, Pointer, Alignment);
    Load->setAAMetadata(Tags);
    Builder.CreateStore(Load, Value);
  };
  auto EnterIf = [&](llvm::Value *Condition) {
    Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
        Condition, Builder.GetInsertPoint(), /*Unreachable=*/false));
  };

  Builder.SetInsertPoint(Sum.Entry);
  Builder.CreateStore(Builder.getFalse(), Held);
  Builder.CreateStore(Builder.getFalse(), Dirty);
  if (Sum.Readable)
    Fetch();
  for (BasicBlock *Exit : Sum.Exits) {
    Builder.SetInsertPoint(Exit, Exit->getFirstInsertionPt());
    if (!Sum.AlwaysStored)
      EnterIf(Builder.CreateLoad(Bit, Dirty));
    Builder
        .CreateAlignedStore(Builder.CreateLoad(Ty, Value), Pointer, Alignment)
        ->setAAMetadata(Tags);
  }
  for (Instruction *I : Sum.Accesses) {
    Builder.SetInsertPoint(I);
    if (auto *Store = dyn_cast<StoreInst>(I)) {
      Builder.CreateStore(Store->getValueOperand(), Value);
      Builder.CreateStore(Builder.getTrue(), Dirty);
    } else {
      if (!Sum.Readable) {
        EnterIf(Builder.CreateNot(Builder.CreateLoad(Bit, Held)));
        Fetch();
        Builder.SetInsertPoint(I);
      }
      I->replaceAllUsesWith(Builder.CreateLoad(Ty, Value));
    }
    Builder.CreateStore(Builder.getTrue(), Held);
    I->eraseFromParent();
  }
}

bool cudaclang::promoteAccumulators(const Body &Fast,
                                    const Explainer &Explain) {
  SmallVector<Accumulator> Found;
  SmallPtrSet<Instruction *, 16> Taken;
  BatchAAResults AA(Fast.get<AAManager>());
  AA.enableCrossIterationMode();
  for (Loop *L : Fast.get<LoopAnalysis>().getLoopsInPreorder())
    findAccumulators(*L, Fast.get<DominatorTreeAnalysis>(), AA, Taken, Found);
  if (Found.empty())
    return false;

  SmallVector<AllocaInst *> Slots;
  for (const Accumulator &Sum : Found) {
    const Value *Array = getUnderlyingObject(Sum.Store->getPointerOperand());
    Explain.done("Promoted", Sum.Store->getDebugLoc(),
                 "an element of '" + sourceName(Array) +
                     "' stays in a register until the loop ends");
    promote(Sum, Slots);
  }
  DominatorTree Dominators(Fast.function());
  PromoteMemToReg(Slots, Dominators);
  Fast.changed();
  return true;
}
