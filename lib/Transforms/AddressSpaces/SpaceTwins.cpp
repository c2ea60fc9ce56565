//===- SpaceTwins.cpp - A generic pointer's double in one space -----------===//

#include "SpaceTwins.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace cudaclang;

/// Of the integer arithmetic between a ptrtoint and an inttoptr.
static constexpr unsigned MaxIntegerDepth = 8;

iterator_range<Use *> cudaclang::addressOperands(Instruction &I) {
  if (isa<GetElementPtrInst>(I))
    return {I.op_begin(), I.op_begin() + 1};
  return {I.op_begin() + isa<SelectInst>(I), I.op_end()};
}

Instruction *SpaceTwins::copyAs(Instruction &Original, Type *T,
                                unsigned Space) {
  Instruction *Copy = Original.clone();
  Copy->mutateType(T);
  Copy->insertAfter(&Original);
  if (Original.hasName())
    Copy->setName(Original.getName() + "." + spaceName(Space));
  Pending.push_back({Copy, Space});
  return Copy;
}

/// Turns arithmetic on the integer value of one pointer back into arithmetic on
/// the pointer, which alias analysis and 32-bit addressing can follow. Returns
/// null if \p Address is not of that form.
Value *SpaceTwins::fromInteger(Value *Address, unsigned Space,
                               IRBuilder<> &Builder, unsigned Depth) {
  if (Depth == MaxIntegerDepth || !Address->getType()->isIntegerTy(64))
    return nullptr;
  Value *Left, *Right;
  if (match(Address, m_PtrToInt(m_Value(Left))))
    return spaceOf(Left) <= GlobalSpace ? start(Left, Space) : nullptr;

  bool IsSum = match(Address, m_AddLike(m_Value(Left), m_Value(Right)));
  bool IsMask = match(Address, m_And(m_Value(Left), m_Value(Right)));
  if (!IsSum && !IsMask &&
      !match(Address, m_Sub(m_Value(Left), m_Value(Right))))
    return nullptr;
  if ((IsSum || IsMask) && Origins.of(Right).hasProvenance())
    std::swap(Left, Right);
  // The analysis has told masks that round from those that take a remainder.
  if (Origins.of(Right).hasProvenance() ||
      (IsMask && Origins.of(Address).Number != Origins.of(Left).Number))
    return nullptr;
  Value *Base = fromInteger(Left, Space, Builder, Depth + 1);
  if (!Base)
    return nullptr;
  if (!IsMask)
    return Builder.CreatePtrAdd(Base, IsSum ? Right : Builder.CreateNeg(Right));
  Type *Index =
      Builder.GetInsertBlock()->getDataLayout().getIndexType(Base->getType());
  return Builder.CreateIntrinsic(Intrinsic::ptrmask, {Base->getType(), Index},
                                 {Base, Builder.CreateTrunc(Right, Index)});
}

Value *SpaceTwins::create(Value *Pointer, unsigned Space) {
  auto *T = PointerType::get(Pointer->getContext(), Space);
  SpaceSet Spaces = Origins.of(Pointer).Spaces;
  if (!Spaces.empty() && !Spaces.contains(Space))
    return PoisonValue::get(T);
  if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(Pointer);
      Cast && Cast->getSrcAddressSpace() == Space)
    return Cast->getPointerOperand();

  if (auto *C = dyn_cast<Constant>(Pointer)) {
    auto *GEP = dyn_cast<GEPOperator>(C);
    if (!GEP)
      return ConstantExpr::getAddrSpaceCast(C, T);
    return ConstantExpr::getGetElementPtr(
        GEP->getSourceElementType(),
        cast<Constant>(start(GEP->getPointerOperand(), Space)),
        SmallVector<Value *>(GEP->indices()), GEP->getNoWrapFlags());
  }

  IRBuilder<> Builder(Pointer->getContext());
  if (auto *I = dyn_cast<Instruction>(Pointer)) {
    if (isa<GetElementPtrInst, SelectInst, PHINode>(I))
      return copyAs(*I, T, Space);
    Builder.SetInsertPoint(*I->getInsertionPointAfterDef());
    Builder.SetCurrentDebugLocation(I->getDebugLoc());
    if (isa<IntToPtrInst>(I))
      if (Value *Rebuilt = fromInteger(I->getOperand(0), Space, Builder, 0))
        return Rebuilt;
  } else {
    Builder.SetInsertPointPastAllocas(cast<Argument>(Pointer)->getParent());
  }
  return Builder.CreateAddrSpaceCast(
      Pointer, T,
      Pointer->hasName() ? Pointer->getName() + "." + spaceName(Space) : "");
}

Value *SpaceTwins::start(Value *Pointer, unsigned Space) {
  if (spaceOf(Pointer) == Space)
    return Pointer;
  if (Value *Known = Twins.lookup({Pointer, Space}))
    return Known;
  Value *Twin = create(Pointer, Space);
  return Twins[{Pointer, Space}] = Twin;
}

Value *SpaceTwins::startTest(Value *Pointer, unsigned Space) {
  SpaceSet Spaces = Origins.of(Pointer).Spaces;
  if (Spaces.empty() || Spaces.single())
    return ConstantInt::getBool(Pointer->getContext(), Spaces.contains(Space));
  while (auto *GEP = dyn_cast<GetElementPtrInst>(Pointer))
    Pointer = GEP->getPointerOperand();
  Value *&Test = Tests[{Pointer, Space}];
  if (!Test)
    Test = copyAs(*cast<Instruction>(Pointer),
                  Type::getInt1Ty(Pointer->getContext()), Space);
  return Test;
}

/// A list stands in for recursion, because chains are long and phis form
/// cycles.
void SpaceTwins::finish() {
  while (!Pending.empty()) {
    auto [Copy, Space] = Pending.pop_back_val();
    for (Use &Operand : addressOperands(*Copy))
      Operand = Copy->getType()->isPointerTy() ? start(Operand, Space)
                                               : startTest(Operand, Space);
  }
}

Value *SpaceTwins::get(Value *Pointer, unsigned Space) {
  Value *Twin = start(Pointer, Space);
  finish();
  return Twin;
}

Value *SpaceTwins::isIn(Value *Pointer, unsigned Space) {
  Value *Test = startTest(Pointer, Space);
  finish();
  return Test;
}

bool SpaceTwins::isExact(const Value *Pointer, unsigned Space) const {
  const PointsTo &Known = Origins.of(Pointer);
  // Global and generic addresses are the same numbers.
  return Known.Spaces == SpaceSet(Space) &&
         (Space == GlobalSpace || !Known.mayBeNull());
}

void SpaceTwins::removeOriginals() {
  SmallVector<WeakTrackingVH> Originals;
  for (auto [Original, Twin] : Twins) {
    auto [Pointer, Space] = Original;
    if (auto *Phi = dyn_cast<PHINode>(Pointer); Phi && isExact(Phi, Space)) {
      IRBuilder<> Builder(Phi->getParent(),
                          Phi->getParent()->getFirstInsertionPt());
      Phi->replaceAllUsesWith(
          Builder.CreateAddrSpaceCast(Twin, Phi->getType()));
    }
    if (isa<Instruction>(Pointer))
      Originals.push_back(Pointer);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Originals);
}
