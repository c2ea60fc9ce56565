//===- Synchronization.cpp - Where threads can see each other -------------===//

#include "cudaclang/Analysis/Synchronization.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace cudaclang;

static SyncKind classifyAssembly(const CallBase &Call) {
  const auto &Assembly = *cast<InlineAsm>(Call.getCalledOperand());
  // People leave out "volatile" and "memory", so the text has the last word:
  // addresses are in brackets, and special registers begin with a percent sign.
  // The carry flag ties one statement to the next.
  static constexpr StringLiteral Effects[] = {
      "[",    "%",    "bar",  "call", "fence", "grid", "mask", "shfl",
      "sync", "vote", "wait", ".cc",  "addc",  "subc", "madc"};
  StringRef Text = Assembly.getAsmString();
  bool Computes =
      !Assembly.hasSideEffects() &&
      !Assembly.getConstraintString().contains("~{memory}") &&
      none_of(Effects, [&](StringRef Word) { return Text.contains(Word); });
  return Computes ? SyncKind::None : SyncKind::Assembly;
}

static SyncKind classifyIntrinsic(const IntrinsicInst &Call) {
  // The declaration's attributes, since a front end may mark every call
  // convergent.
  const Function &Callee = *Call.getCalledFunction();
  if (Callee.onlyAccessesInaccessibleMemory())
    return Callee.isConvergent() ? SyncKind::WarpExchange : SyncKind::None;

  StringRef Name = Callee.getName();
  if (!Name.consume_front("llvm.nvvm."))
    return Callee.hasNoSync() || Callee.onlyReadsMemory() ||
                   Callee.onlyAccessesInaccessibleMemOrArgMem()
               ? SyncKind::None
               : SyncKind::Fence;
  return StringSwitch<SyncKind>(Name)
      .StartsWith("bar", SyncKind::Barrier)
      .StartsWith("mbarrier", SyncKind::Barrier)
      .StartsWith("atomic", SyncKind::Atomic)
      .StartsWith("wmma", SyncKind::WarpExchange)
      .StartsWith("ldmatrix", SyncKind::WarpExchange)
      .StartsWith("stmatrix", SyncKind::WarpExchange)
      .StartsWith("ldu", SyncKind::None)
      .StartsWith("prefetch", SyncKind::None)
      .StartsWith("tex", SyncKind::None)
      .StartsWith("tld4", SyncKind::None)
      .Default(SyncKind::Fence);
}

SyncKind cudaclang::classifySync(const Instruction &I) {
  if (isa<FenceInst>(I))
    return SyncKind::Fence;
  if (I.isAtomic())
    return SyncKind::Atomic;
  if (I.isVolatile())
    return SyncKind::Volatile;
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return SyncKind::None;
  if (Call->isInlineAsm())
    return classifyAssembly(*Call);
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(Call))
    return classifyIntrinsic(*Intrinsic);
  const Function *Callee = Call->getCalledFunction();
  bool Pure = Callee && Callee->isDeclaration() &&
              Call->doesNotAccessMemory() && !Call->isConvergent();
  return Pure ? SyncKind::None : SyncKind::Call;
}

bool cudaclang::mayAcquire(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return isAcquireOrStronger(Load->getOrdering());
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return isAcquireOrStronger(Update->getOrdering());
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return isAcquireOrStronger(Exchange->getMergedOrdering());
  SyncKind Kind = classifySync(I);
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || !ordersMemory(Kind) || Kind == SyncKind::Call)
    return Kind == SyncKind::Fence || Kind == SyncKind::Call;
  // Intrinsics are named after their instructions.
  StringRef Text =
      Call->isInlineAsm()
          ? cast<InlineAsm>(Call->getCalledOperand())->getAsmString()
          : Call->getCalledFunction()->getName();
  static constexpr StringLiteral Words[] = {"acq",   "call",    "cluster",
                                            "fence", "griddep", "membar"};
  return any_of(Words, [&](StringRef Word) { return Text.contains(Word); });
}

StringRef cudaclang::describe(SyncKind Kind) {
  switch (Kind) {
  case SyncKind::None:
    return "a plain instruction";
  case SyncKind::WarpExchange:
    return "a warp operation";
  case SyncKind::Barrier:
    return "a barrier";
  case SyncKind::Fence:
    return "a fence";
  case SyncKind::Atomic:
    return "an atomic operation";
  case SyncKind::Volatile:
    return "a volatile access";
  case SyncKind::Assembly:
    return "inline assembly";
  case SyncKind::Call:
    return "a call";
  }
  llvm_unreachable("every kind is handled");
}

SynchronizationInfo::SynchronizationInfo(const Module &M) {
  SmallVector<const Function *> Worklist;
  auto Record = [&](const Instruction &I) {
    if (Witnesses.try_emplace(I.getFunction(), &I).second)
      Worklist.push_back(I.getFunction());
  };
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (ordersMemory(I)) {
        Record(I);
        break;
      }
  while (!Worklist.empty())
    for (const Use &U : Worklist.pop_back_val()->uses())
      if (const auto *Call = dyn_cast<CallBase>(U.getUser());
          Call && Call->isCallee(&U))
        Record(*Call);
}

bool SynchronizationInfo::ordersMemory(const Instruction &I) const {
  SyncKind Kind = classifySync(I);
  if (Kind != SyncKind::Call)
    return cudaclang::ordersMemory(Kind);
  const Function *Callee = cast<CallBase>(I).getCalledFunction();
  return !Callee || Callee->isDeclaration() || Callee->isInterposable() ||
         witness(*Callee);
}
