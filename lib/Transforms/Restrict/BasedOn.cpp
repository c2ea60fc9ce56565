//===- BasedOn.cpp - Which values depend on which restrict pointers -------===//

#include "BasedOn.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace cudaclang;

constexpr PointerSet All = ~PointerSet(0);

void BasedOn::addReading(const Value *V, PointerSet Pointers) {
  Readings[V] |= Pointers;
  addSuspect(V, Pointers);
}

void BasedOn::addSuspect(const Value *V, PointerSet Pointers) {
  Possibly[V] |= Pointers;
}

PointerSet BasedOn::possibly(const Value *V) const {
  return Possibly.lookup(isa<Constant>(V) ? getUnderlyingObject(V) : V);
}

PointerSet BasedOn::deriveSurely(const Instruction &I) const {
  // An undefined pointer is never accessed.
  auto Of = [&](const Value *V) {
    return isa<UndefValue>(V) ? All : surely(V);
  };
  PointerSet Set = 0;
  if (isa<GetElementPtrInst, AddrSpaceCastInst, FreezeInst>(I)) {
    Set = surely(I.getOperand(0));
  } else if (isa<SelectInst>(I)) {
    Set = Of(I.getOperand(1)) & Of(I.getOperand(2));
  } else if (isa<PHINode>(I)) {
    Set = All;
    for (const Value *Incoming : I.operands())
      Set &= Of(Incoming);
  }
  return Set | Readings.lookup(&I);
}

PointerSet BasedOn::derivePossibly(const Instruction &I) {
  // A null check says nothing about where a pointer points.
  if (isa<ICmpInst>(I) && isa<ConstantPointerNull>(I.getOperand(1)))
    return 0;
  if (isa<LoadInst>(I))
    return Escaped;
  const auto *Call = dyn_cast<CallBase>(&I);
  PointerSet Set = 0;
  for (const Use &Operand : I.operands()) {
    // What is only an address is not handed on.
    bool IsAddress = Call
                         ? Call->isArgOperand(&Operand) &&
                               Call->doesNotCapture(Operand.getOperandNo())
                         : (isa<StoreInst>(I) && Operand.getOperandNo() == 1) ||
                               (isa<AtomicRMWInst, AtomicCmpXchgInst>(I) &&
                                Operand.getOperandNo() == 0);
    if (!IsAddress)
      Set |= possibly(Operand);
  }
  if (I.mayWriteToMemory())
    Escaped |= Set;
  return I.mayReadFromMemory() ? Set | Escaped : Set;
}

void BasedOn::solve(const Function &F) {
  ReversePostOrderTraversal<const Function *> Blocks(&F);
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block)
      if (I.getType()->isPointerTy())
        Surely[&I] = All;

  for (bool Changed = true; Changed;) {
    PointerSet EscapedBefore = Escaped;
    Changed = false;
    auto Update = [&](PointerSet &Set, PointerSet New) {
      Changed |= std::exchange(Set, New) != New;
    };
    for (const BasicBlock *Block : Blocks)
      for (const Instruction &I : *Block) {
        PointerSet Derived = derivePossibly(I) | possibly(&I);
        Update(Possibly[&I], Derived);
        if (I.getType()->isPointerTy())
          Update(Surely[&I], deriveSurely(I));
      }
    Changed |= Escaped != EscapedBefore;
  }
}
