//===- Alignment.cpp - Establish the alignment of neighbouring accesses ---===//

#include "Alignment.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace cudaclang;

std::optional<Pitches> cudaclang::pitchesOf(const Polynomial &Offset,
                                            const Indices &Algebra) {
  std::map<Monomial, Polynomial> ByIndex;
  for (const Term &T : Offset.terms()) {
    Monomial Index;
    Term Pitch{{}, T.Coefficient};
    unsigned Zeros = countr_zero(uint64_t(T.Coefficient));
    for (Symbol S : T.Factors) {
      const SymbolInfo &Info = Algebra.info(S);
      (Info.Where == Availability::Host ? Pitch.Factors : Index).push_back(S);
      if (const auto *I = dyn_cast_or_null<Instruction>(Info.Source))
        Zeros +=
            computeKnownBits(I, I->getDataLayout()).countMinTrailingZeros();
    }
    if (!T.Factors.empty() && Zeros < Log2_64(VectorBytes))
      ByIndex[Index] = ByIndex[Index] + Polynomial(Pitch);
  }

  Pitches Result;
  for (const auto &[Index, Pitch] : ByIndex) {
    if (Pitch.asConstant() || !Pitch.isValid())
      return std::nullopt;
    if (!Index.empty())
      Result.insert(Pitch);
  }
  // What is the same for all threads has to be a whole number of rows.
  Polynomial Origin = ByIndex[{}];
  for (const Polynomial &Pitch : Result)
    Origin = Origin.divide(Pitch).second;
  if (!Origin.isZero())
    return std::nullopt;
  return Result;
}

void cudaclang::shareAddresses(
    const Body &Fast,
    function_ref<bool(const Indices &, ArrayRef<AlignmentNeed>)> Check) {
  Function &F = Fast.function();
  const DominatorTree &Dominators = Fast.get<DominatorTreeAnalysis>();
  Indices Algebra(F, Fast.get<LoopAnalysis>(), Dominators);

  SmallVector<SmallVector<Access>> Groups;
  std::map<std::pair<Value *, Polynomial>, unsigned> GroupOf;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      if (!isGlobalAccess(I))
        continue;
      Access One(I, Algebra);
      if (!One.Where || !One.Where->Offset.Needs.empty())
        continue;
      const Polynomial &Offset = One.Where->Offset.Value;
      auto [It, New] = GroupOf.try_emplace(
          {One.Where->Base, Offset - Offset.constantTerm()}, Groups.size());
      (New ? Groups.emplace_back() : Groups[It->second]).push_back(One);
    }

  SmallVector<AlignmentNeed> Needs;
  SmallVector<const Access *> Alignable;
  auto OffsetOf = [](const Access &One) {
    return One.Where->Offset.Value.constantTerm();
  };
  for (ArrayRef<Access> Group : Groups) {
    const Address &Where = *Group[0].Where;
    bool HasNeighbours = any_of(Group, [&](const Access &One) {
      return std::abs(OffsetOf(One) - OffsetOf(Group[0])) == One.Size;
    });
    if (!HasNeighbours ||
        Algebra.availability(Where.Base) != Availability::Host)
      continue;
    if (std::optional<Pitches> Needed =
            pitchesOf(Where.Offset.Value, Algebra)) {
      Needs.push_back({Where.Base, 0});
      for (const Polynomial &Pitch : *Needed)
        Needs.push_back({nullptr, Pitch});
      append_range(Alignable, make_pointer_range(Group));
    }
  }
  if (Check(Algebra, Needs))
    for (const Access *One : Alignable)
      raiseAlignment(*One->Inst, OffsetOf(*One), Align(VectorBytes));

  for (ArrayRef<Access> Group : Groups) {
    const Access *Leader = nullptr;
    for (const Access &One : Group) {
      Use &Pointer = pointerUse(*One.Inst);
      if (!Leader || !Dominators.dominates(Leader->Inst, One.Inst) ||
          pointerUse(*Leader->Inst)->getType() != Pointer->getType()) {
        Leader = &One;
        continue;
      }
      IRBuilder<> Builder(One.Inst);
      Pointer = Builder.CreatePtrAdd(
          pointerUse(*Leader->Inst),
          Builder.getInt64(OffsetOf(One) - OffsetOf(*Leader)));
    }
  }
  Fast.changed();
}

Use &cudaclang::pointerUse(Instruction &Access) {
  return Access.getOperandUse(isa<StoreInst>(Access) ? 1 : 0);
}

void cudaclang::raiseAlignment(Instruction &Access, int64_t Offset,
                               Align Origin) {
  setLoadStoreAlignment(&Access, std::max(getLoadStoreAlignment(&Access),
                                          commonAlignment(Origin, Offset)));
}
