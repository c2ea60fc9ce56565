//===- ForwardParameters.cpp - Read by-value parameters in place ----------===//

#include "cudaclang/Transforms/AddressSpaces/ForwardParameters.h"
#include "ReadOnlyUses.h"
#include "Table.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "cudaclang/Transforms/AddressSpaces/ResolveSpaces.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/SROA.h"

using namespace llvm;
using namespace cudaclang;

/// Of the places in a closure that hold something other than the parameter.
static constexpr unsigned MaxExceptions = 8;

namespace {

/// Some bytes of To are set to those of From that lie Displacement further on.
struct Copy {
  AllocaInst *To;
  Argument *From;
  int64_t Displacement;

  bool operator==(const Copy &Other) const {
    return std::tie(To, From, Displacement) ==
           std::tie(Other.To, Other.From, Other.Displacement);
  }
};

} // namespace

static std::optional<Copy> asCopy(Instruction &I) {
  Value *Destination, *Source;
  if (auto *Transfer = dyn_cast<MemTransferInst>(&I)) {
    Destination = Transfer->getRawDest();
    Source = Transfer->getRawSource();
  } else if (isa<StoreInst>(I) && isa<LoadInst>(I.getOperand(0))) {
    Destination = I.getOperand(1);
    Source = getLoadStorePointerOperand(I.getOperand(0));
  } else {
    return std::nullopt;
  }
  int64_t ToOffset = 0, FromOffset = 0;
  auto *To = dyn_cast<AllocaInst>(GetPointerBaseWithConstantOffset(
      Destination, ToOffset, I.getDataLayout()));
  auto *From = dyn_cast<Argument>(
      GetPointerBaseWithConstantOffset(Source, FromOffset, I.getDataLayout()));
  if (!To || !From || !From->hasByValAttr() || I.isVolatile() || I.isAtomic())
    return std::nullopt;
  return Copy{To, From, FromOffset - ToOffset};
}

/// Whether the parameter has room and alignment enough to stand for the alloca.
static bool fits(const Copy &Candidate) {
  const DataLayout &Layout = Candidate.To->getDataLayout();
  std::optional<TypeSize> Size = Candidate.To->getAllocationSize(Layout);
  return Size && Candidate.Displacement >= 0 &&
         Candidate.Displacement + Size->getKnownMinValue() <=
             Candidate.From->getPassPointeeByValueCopySize(Layout) &&
         commonAlignment(Candidate.From->getPointerAlignment(Layout),
                         Candidate.Displacement) >= Candidate.To->getAlign();
}

static void remark(OptimizationRemarkEmitter &Remarks,
                   const Instruction &Where) {
  Remarks.emit([&] {
    return OptimizationRemark(AddressSpacesPassName, "Forwarded", &Where)
           << "a by-value parameter is read in place, not copied to local "
              "memory";
  });
}

/// Replaces each alloca that only ever holds a parameter's bytes.
static void forwardCopies(Function &F, OptimizationRemarkEmitter &Remarks) {
  // In this order, a copy of a copy has become a copy of the parameter in time.
  SmallPtrSet<AllocaInst *, 8> Tried;
  SmallSetVector<Instruction *, 16> Obsolete;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      std::optional<Copy> Candidate = asCopy(I);
      if (!Candidate || !Tried.insert(Candidate->To).second ||
          !fits(*Candidate))
        continue;
      SmallVector<Instruction *> Writes;
      if (!isOnlyRead(*Candidate->To, [&](Use &U) {
            auto *Write = cast<Instruction>(U.getUser());
            Writes.push_back(Write);
            return Write->isLifetimeStartOrEnd() || asCopy(*Write) == Candidate;
          }))
        continue;
      remark(Remarks, I);
      IRBuilder<> Builder(Candidate->To);
      Candidate->To->replaceAllUsesWith(
          Candidate->Displacement
              ? Builder.CreateInBoundsPtrAdd(
                    Candidate->From, Builder.getInt64(Candidate->Displacement))
              : Candidate->From);
      Obsolete.insert_range(Writes);
      Obsolete.insert(Candidate->To);
    }
  for (Instruction *I : Obsolete)
    I->eraseFromParent();
}

/// A closure holds a parameter's bytes and a few others. Sends its indexed
/// loads to the parameter, with a select for each of those others.
static void forwardIndexedLoads(const Table &Closure,
                                OptimizationRemarkEmitter &Remarks) {
  std::optional<Copy> Main;
  int64_t Longest = 0;
  for (const Table::Fixed &Use : Closure.FixedAccesses)
    if (auto Candidate = asCopy(*Use.Access);
        Candidate && Use.Writes && Use.Bytes > Longest)
      std::tie(Main, Longest) = std::pair(Candidate, Use.Bytes);
  if (!Main)
    return;
  SmallVector<Table::Fixed> Others;
  copy_if(Closure.FixedAccesses, std::back_inserter(Others),
          [&](const Table::Fixed &Use) {
            return Use.Writes && !(asCopy(*Use.Access) == Main);
          });
  if (Others.size() > MaxExceptions)
    return;

  const DataLayout &Layout = Closure.Storage->getDataLayout();
  SmallVector<SmallVector<int64_t>> Exceptions;
  for (auto [Access, First, Stride, Choices] : Closure.IndexedAccesses) {
    int64_t Bytes = Layout.getTypeStoreSize(getLoadStoreType(Access));
    SmallVector<int64_t> &Slots = Exceptions.emplace_back();
    for (int64_t At = First; At < First + Choices * Stride; At += Stride)
      if (any_of(Others, [&](const Table::Fixed &Use) {
            return Offsets{At}.mayOverlap(Bytes, {Use.Offset}, Use.Bytes);
          }))
        Slots.push_back(At);
    if (!isa<LoadInst>(Access) || Bytes > Longest ||
        Slots.size() > MaxExceptions)
      return;
  }

  remark(Remarks, *Closure.IndexedAccesses.front().Access);
  uint64_t Size = Main->From->getPassPointeeByValueCopySize(Layout);
  for (auto [Use, Slots] : zip(Closure.IndexedAccesses, Exceptions)) {
    auto *Load = cast<LoadInst>(Use.Access);
    Align Alignment =
        std::min({Load->getAlign(), Closure.Storage->getAlign(),
                  commonAlignment(Main->From->getPointerAlignment(Layout),
                                  Main->Displacement)});
    IRBuilder<> Builder(Load);
    Value *Offset = Closure.emitOffset(Builder, *Load);
    // An offset that is not the parameter's must still be safe to load from.
    Value *Within = Builder.CreateBinaryIntrinsic(
        Intrinsic::umin,
        Builder.CreateAdd(Offset,
                          Builder.getInt32(uint32_t(Main->Displacement))),
        Builder.getInt32(
            alignDown(Size - Layout.getTypeStoreSize(Load->getType()),
                      Alignment.value())));
    Closure.expand(*Load, Offset, Slots,
                   Builder.CreateAlignedLoad(
                       Load->getType(),
                       Builder.CreateInBoundsPtrAdd(Main->From, Within),
                       Alignment));
  }
}

/// The back end would make this copy too late for SROA, and byte by byte.
static void copyToAlloca(Argument &Parameter) {
  Function &F = *Parameter.getParent();
  Align Alignment = Parameter.getPointerAlignment(F.getDataLayout());
  IRBuilder<> Builder(&F.getEntryBlock(), F.getEntryBlock().begin());
  AllocaInst *Own = Builder.CreateAlloca(Parameter.getParamByValType());
  Own->setAlignment(Alignment);
  Parameter.replaceAllUsesWith(Own);
  Builder.CreateMemCpy(
      Own, Alignment, &Parameter, Alignment,
      Parameter.getPassPointeeByValueCopySize(F.getDataLayout()));
}

PreservedAnalyses
ForwardParametersPass::run(Function &F, FunctionAnalysisManager &Analyses) {
  if (!isKernel(F) || none_of(F.args(), std::mem_fn(&Argument::hasByValAttr)))
    return PreservedAnalyses::all();
  // After this, no by-value parameter is written.
  for (Argument &Parameter : F.args()) {
    if (!Parameter.hasByValAttr() ||
        Parameter.hasAttribute("nvvm.grid_constant"))
      continue;
    if (!isOnlyRead(Parameter))
      copyToAlloca(Parameter);
    // These let the back end hand a callee the parameter's own address.
    for (Attribute::AttrKind Kind :
         {Attribute::Initializes, Attribute::ReadNone, Attribute::Writable,
          Attribute::WriteOnly})
      Parameter.removeAttr(Kind);
    Parameter.addAttr(Attribute::ReadOnly);
    Parameter.addAttr(
        Attribute::getWithCaptureInfo(F.getContext(), CaptureInfo::none()));
  }

  auto &Remarks = Analyses.getResult<OptimizationRemarkEmitterAnalysis>(F);
  forwardCopies(F, Remarks);
  for (AllocaInst *Storage : allocasOf(F))
    if (std::optional<Table> Closure = Table::of(*Storage))
      forwardIndexedLoads(*Closure, Remarks);
  Analyses.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
  SROAPass(SROAOptions::PreserveCFG).run(F, Analyses);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
