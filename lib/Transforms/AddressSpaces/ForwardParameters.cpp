//===- ForwardParameters.cpp - Read by-value parameters in place ----------===//

#include "cudaclang/Transforms/AddressSpaces/ForwardParameters.h"
#include "ReadOnlyUses.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "cudaclang/Transforms/AddressSpaces/ResolveSpaces.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace cudaclang;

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
  if (!To || !From || I.isVolatile() || I.isAtomic())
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

PreservedAnalyses
ForwardParametersPass::run(Function &F, FunctionAnalysisManager &Analyses) {
  SmallPtrSet<Argument *, 4> Unwritten;
  if (isKernel(F))
    for (Argument &Parameter : F.args())
      if (Parameter.hasByValAttr() && isOnlyRead(Parameter))
        Unwritten.insert(&Parameter);
  if (Unwritten.empty())
    return PreservedAnalyses::all();

  // In this order, a copy of a copy has become a copy of the parameter in time.
  SmallPtrSet<AllocaInst *, 8> Tried;
  SmallSetVector<Instruction *, 16> Obsolete;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      std::optional<Copy> Candidate = asCopy(I);
      if (!Candidate || !Unwritten.contains(Candidate->From) ||
          !Tried.insert(Candidate->To).second || !fits(*Candidate))
        continue;
      SmallVector<Instruction *> Writes;
      if (!isOnlyRead(*Candidate->To, [&](Use &U) {
            auto *Write = cast<Instruction>(U.getUser());
            Writes.push_back(Write);
            return Write->isLifetimeStartOrEnd() || asCopy(*Write) == Candidate;
          }))
        continue;
      Analyses.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
        return OptimizationRemark(AddressSpacesPassName, "Forwarded", &I)
               << "a by-value parameter is read in place, not copied to local "
                  "memory";
      });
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

  // These let the back end hand a callee the parameter's own address.
  for (Argument *Parameter : Unwritten) {
    Parameter->addAttr(
        Attribute::getWithCaptureInfo(F.getContext(), CaptureInfo::none()));
    Parameter->removeAttr(Attribute::Writable);
    if (!Parameter->onlyReadsMemory())
      Parameter->addAttr(Attribute::ReadOnly);
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
