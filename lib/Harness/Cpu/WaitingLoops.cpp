//===- WaitingLoops.cpp - Loops that wait for another thread --------------===//
//
// A loop may be waiting if its branches depend on an atomic or volatile read,
// or on no variable of the loop. Each turn of it sums a hash of all that its
// branches depend on. A turn with the same sum as the last has got nowhere, so
// its thread gives way; when all threads are in that state, it is a deadlock.
// A spin counter that no branch reads does not hide one, and a bounded wait is
// not mistaken for one.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness::cpu;

using InstructionSet = SetVector<Instruction *>;

/// Whether the result of \p I can change while its operands do not.
static bool isInput(const Instruction &I) {
  return !I.getType()->isVoidTy() && !I.use_empty() && I.mayReadFromMemory() &&
         !(isa<CallBase>(I) && isModelCall(cast<CallBase>(I)));
}

static bool isPoll(const Instruction &I) {
  return isInput(I) && (I.isAtomic() || I.isVolatile());
}

/// Adds the functions that \p I may call, at any depth.
static void addCallees(Instruction &I, SetVector<Function *> &Callees) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || Call->isInlineAsm() || isModelCall(*Call))
    return;
  auto Add = [&](Function &F) {
    if (Callees.insert(&F))
      for (Instruction &Inner : instructions(F))
        addCallees(Inner, Callees);
  };
  if (Function *Callee = Call->getCalledFunction())
    return Add(*Callee);
  for (Function &F : *I.getModule())
    if (F.hasAddressTaken())
      Add(F);
}

/// The instructions of \p L that its branches depend on.
static InstructionSet controlSlice(const Loop &L) {
  InstructionSet Slice;
  for (BasicBlock *Block : L.blocks())
    Slice.insert(Block->getTerminator());
  for (size_t Next = 0; Next != Slice.size(); ++Next)
    for (Value *Operand : Slice[Next]->operands())
      if (auto *I = dyn_cast<Instruction>(Operand); I && L.contains(I))
        Slice.insert(I);
  return Slice;
}

/// If \p L may be waiting, adds what its turns must observe and returns true.
static bool findInputs(const Loop &L, InstructionSet &Observed) {
  SmallVector<Instruction *> Inputs;
  SetVector<Function *> Callees;
  bool HasVariable = false;
  for (Instruction *I : controlSlice(L)) {
    bool IsVariable = isa<PHINode>(I) && I->getParent() == L.getHeader();
    HasVariable |= IsVariable;
    if (IsVariable || isInput(*I))
      Inputs.push_back(I);
    addCallees(*I, Callees);
  }
  for (Function *Callee : Callees)
    for (Instruction &I : instructions(*Callee))
      if (isInput(I))
        Inputs.push_back(&I);

  if (HasVariable && none_of(Inputs, [](auto *I) { return isPoll(*I); }))
    return false;
  Observed.insert_range(Inputs);
  return true;
}

static void observe(Lowering &State, Builder &B, Value *V) {
  Type *Type = V->getType();
  if (Type->isAggregateType()) {
    for (unsigned Index :
         seq<unsigned>(Type->isStructTy() ? Type->getStructNumElements()
                                          : Type->getArrayNumElements()))
      observe(State, B, B.CreateExtractValue(V, Index));
    return;
  }
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  if (Type->isPtrOrPtrVectorTy())
    V = B.CreatePtrToInt(V, DL.getIntPtrType(Type));
  unsigned Bits = DL.getTypeSizeInBits(Type);
  V = B.CreateBitCast(V, B.getIntNTy(Bits));
  for (unsigned Shift = 0; Shift < Bits; Shift += 64)
    State.call(B, runtime::observe, State.thread(B), B.CreateLShr(V, Shift));
}

static void instrumentLoop(Lowering &State, const Loop &L) {
  BasicBlock *Header = L.getHeader();
  Function &F = *Header->getParent();
  State.Suspending.insert(&F);
  Builder B(&F.getEntryBlock().front());
  Value *Record =
      B.CreateAlloca(B.getInt64Ty(), B.getInt32(sizeof(LoopState) / 8));
  B.SetInsertPoint(State.prologue(F));
  B.CreateMemSet(Record, B.getInt8(0xFF), sizeof(LoopState), Align(8));
  B.SetInsertPoint(Header->getFirstInsertionPt());
  State.call(B, runtime::startTurn, State.thread(B),
             &State.addSite(*Header->getTerminator()), Record);

  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  for (BasicBlock *Exit : Exits) {
    B.SetInsertPoint(Exit->getFirstInsertionPt());
    B.CreateStore(B.getInt32(false),
                  State.threadField(B, offsetof(ThreadState, IsStalled)));
  }
}

static void keepVolatileInStep(Lowering &State, Instruction &I) {
  Value *Pointer = getLoadStorePointerOperand(&I);
  if (!Pointer || !I.isVolatile() ||
      (spaceOf(Pointer) != GenericSpace && spaceOf(Pointer) != SharedSpace))
    return;
  State.Suspending.insert(I.getFunction());
  Builder B(&I);
  State.call(B, runtime::keepInStep, State.thread(B),
             State.addressOf(B, Pointer));
}

void cudaclang::harness::cpu::instrumentWaiting(Lowering &State, Module &M) {
  InstructionSet Observed;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    LoopInfo Loops{DominatorTree(F)};
    for (Loop *L : Loops.getLoopsInPreorder())
      if (findInputs(*L, Observed))
        instrumentLoop(State, *L);
    for (Instruction &I : instructions(F))
      keepVolatileInStep(State, I);
  }
  for (Instruction *I : Observed) {
    Builder B(I->getParent(), *I->getInsertionPointAfterDef());
    observe(State, B, I);
  }
}
