//===- Registers.cpp - Keep a kernel's largest block launchable -----------===//

#include "Registers.h"
#include "CostModel.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace cudaclang;

static constexpr unsigned RegistersPerBlock = 65536, MaxThreads = 1024,
                          MaxRegisters = 255;

unsigned cudaclang::estimateRegisters(const Function &F) {
  LaunchValues Launch;
  // Addresses that differ only in their constant offsets share registers.
  SmallPtrSet<const Value *, 16> Folded;
  DenseSet<std::pair<const Value *, const Value *>> Indexed;
  for (const Instruction &I : instructions(F))
    if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I);
        GEP &&
        (GEP->hasAllConstantIndices() ||
         (GEP->getNumIndices() == 1 &&
          !Indexed
               .insert(
                   {GEP->getPointerOperand()->stripInBoundsConstantOffsets(),
                    GEP->getOperand(1)})
               .second)))
      Folded.insert(GEP);
  auto Weight = [&](const Value *V) -> unsigned {
    // Uniform values live in the constant bank or in registers of their own.
    if (!isa<Instruction>(V) || !V->getType()->isSized() ||
        V->getType()->isIntegerTy(1) || isa<AllocaInst>(V) ||
        Folded.contains(V) || Launch.isUniform(V))
      return 0;
    return divideCeil(F.getDataLayout().getTypeStoreSize(V->getType()), 4);
  };

  DenseMap<const BasicBlock *, SmallPtrSet<const Value *, 16>> LiveOut;
  for (const Instruction &I : instructions(F)) {
    if (!Weight(&I))
      continue;
    SmallVector<const BasicBlock *> Reached;
    auto LiveInto = [&](const BasicBlock *Block) {
      if (Block != I.getParent())
        append_range(Reached, predecessors(Block));
    };
    for (const Use &U : I.uses())
      if (const auto *Phi = dyn_cast<PHINode>(U.getUser()))
        Reached.push_back(Phi->getIncomingBlock(U));
      else
        LiveInto(cast<Instruction>(U.getUser())->getParent());
    while (!Reached.empty())
      if (const BasicBlock *Block = Reached.pop_back_val();
          LiveOut[Block].insert(&I).second)
        LiveInto(Block);
  }

  unsigned Most = 0;
  for (const BasicBlock &Block : F) {
    SmallPtrSet<const Value *, 16> &Live = LiveOut[&Block];
    unsigned Now = 0;
    for (const Value *V : Live)
      Now += Weight(V);
    for (const Instruction &I : reverse(Block)) {
      Most = std::max(Most, Now);
      if (isa<PHINode>(I))
        break;
      if (Live.erase(&I))
        Now -= Weight(&I);
      for (const Value *Operand : I.operand_values())
        if (Live.insert(Operand).second)
          Now += Weight(Operand);
    }
  }
  return Most;
}

std::optional<unsigned> cudaclang::maxBlockSize(const Function &Kernel) {
  for (StringRef Name : {"nvvm.reqntid", "nvvm.maxntid"}) {
    if (!Kernel.hasFnAttribute(Name))
      continue;
    unsigned Threads = 1;
    for (StringRef Field :
         split(Kernel.getFnAttribute(Name).getValueAsString(), ','))
      if (unsigned Size; to_integer(Field.trim(), Size))
        Threads = std::clamp(SaturatingMultiply(Threads, Size), 1u, MaxThreads);
    return Threads;
  }
  return std::nullopt;
}

unsigned cudaclang::registerLimit(const Function &Kernel, unsigned Limit) {
  uint64_t Threads = alignTo(maxBlockSize(Kernel).value_or(MaxThreads), 32);
  Threads *= std::clamp<uint64_t>(
      Kernel.getFnAttributeAsParsedInteger("nvvm.minctasm", 1), 1, 32);
  return std::min<uint64_t>(
      {RegistersPerBlock / Threads, MaxRegisters,
       Kernel.getFnAttributeAsParsedInteger("nvvm.maxnreg",
                                            Limit ? Limit : MaxRegisters)});
}

void cudaclang::enforceRegisterLimit(Function &Kernel, unsigned Limit,
                                     bool Spend) {
  if (Kernel.hasFnAttribute("nvvm.maxnreg")) {
    Kernel.addFnAttr("nvvm.maxnreg", utostr(registerLimit(Kernel, Limit)));
    return;
  }
  // Launch bounds would override -maxrregcount.
  if (Limit && Limit <= RegistersOfLargestBlock)
    return;
  if (!maxBlockSize(Kernel))
    Kernel.addFnAttr("nvvm.maxntid", utostr(MaxThreads));
  if (Spend && !Kernel.hasFnAttribute("nvvm.minctasm"))
    Kernel.addFnAttr("nvvm.minctasm", "1");
}
