//===- Contract.cpp - Decide once which products are fused ----------------===//

#include "cudaclang/Transforms/Numerics/Contract.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace cudaclang;

namespace {

/// One operand of a sum, with the sign that it is added with.
struct Term {
  Value *Magnitude;
  bool Negated;

  Term(Value *V, bool Negated) : Magnitude(V), Negated(Negated) {
    if (match(V, m_FNeg(m_Value(Magnitude))))
      this->Negated = !Negated;
  }

  /// The multiplication that this term is, if it may be fused.
  Instruction *product() const {
    auto *I = dyn_cast<Instruction>(Magnitude);
    bool Fusible =
        I && I->getOpcode() == Instruction::FMul && I->hasAllowContract();
    return Fusible ? I : nullptr;
  }
};

} // namespace

/// Returns the fused form of \p Sum, or null if it has none.
static Value *fuse(Instruction &Sum) {
  IRBuilder<> Builder(&Sum);
  Builder.setFastMathFlags(Sum.getFastMathFlags());
  Value *A, *B, *C;
  if (match(&Sum, m_Intrinsic<Intrinsic::fmuladd>(m_Value(A), m_Value(B),
                                                  m_Value(C))))
    return Builder.CreateFMA(A, B, C);

  bool IsDifference = Sum.getOpcode() == Instruction::FSub;
  if ((!IsDifference && Sum.getOpcode() != Instruction::FAdd) ||
      !Sum.hasAllowContract())
    return nullptr;

  Term Fused(Sum.getOperand(0), false), Addend(Sum.getOperand(1), IsDifference);
  // Of two products, fuse the one with fewer uses: it is likelier to vanish.
  if (!Fused.product() ||
      (Addend.product() &&
       Addend.product()->getNumUses() < Fused.product()->getNumUses()))
    std::swap(Fused, Addend);
  Instruction *Product = Fused.product();
  if (!Product)
    return nullptr;

  auto WithSign = [&](Value *V, bool Negated) {
    return Negated ? Builder.CreateFNeg(V) : V;
  };
  A = WithSign(Product->getOperand(0), Fused.Negated);
  C = WithSign(Addend.Magnitude, Addend.Negated);
  return Builder.CreateFMA(A, Product->getOperand(1), C);
}

PreservedAnalyses ContractPass::run(Function &F, FunctionAnalysisManager &) {
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(F)) {
    if (!isa<FPMathOperator>(I))
      continue;
    if (Value *Fused = fuse(I)) {
      Fused->takeName(&I);
      I.replaceAllUsesWith(Fused);
      Replaced.push_back(&I);
    }
  }
  bool Changed = !Replaced.empty();
  RecursivelyDeleteTriviallyDeadInstructions(Replaced);

  for (Instruction &I : instructions(F))
    if (isa<FPMathOperator>(I) && I.hasAllowContract()) {
      I.setHasAllowContract(false);
      Changed = true;
    }

  if (!Changed)
    return PreservedAnalyses::all();
  return PreservedAnalyses::none().preserveSet<CFGAnalyses>();
}
