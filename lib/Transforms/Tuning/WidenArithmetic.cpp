//===- WidenArithmetic.cpp - Narrow arithmetic in whole registers ---------===//

#include "cudaclang/Transforms/Tuning/WidenArithmetic.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace cudaclang;

namespace {
/// What the upper bits of a widened operand must hold.
enum class Fill { Anything, Zeros, Sign };
} // namespace

static Value *widen(IRBuilder<> &B, Value *V, Fill Upper) {
  if (auto *Cut = dyn_cast<TruncInst>(V);
      Cut && Upper == Fill::Anything && Cut->getSrcTy()->isIntegerTy(32))
    return Cut->getOperand(0);
  return B.CreateIntCast(V, B.getInt32Ty(), Upper == Fill::Sign);
}

static Fill fillFor(Instruction::BinaryOps Opcode) {
  switch (Opcode) {
  case Instruction::LShr:
  case Instruction::UDiv:
  case Instruction::URem:
    return Fill::Zeros;
  case Instruction::AShr:
  case Instruction::SDiv:
  case Instruction::SRem:
    return Fill::Sign;
  default:
    return Fill::Anything;
  }
}

static bool isNarrow(const Value *V) {
  return V->getType()->isIntegerTy(8) || V->getType()->isIntegerTy(16);
}

/// The same value as \p I, computed in 32 bits; null if it is left alone.
static Value *computeWide(Instruction &I) {
  IRBuilder<> B(&I);
  auto Operand = [&](unsigned Index, Fill Upper) {
    return widen(B, I.getOperand(Index), Upper);
  };
  auto Narrow = [&](Value *Wide) { return B.CreateTrunc(Wide, I.getType()); };

  if (auto *Compare = dyn_cast<ICmpInst>(&I);
      Compare && isNarrow(I.getOperand(0))) {
    Fill Upper = Compare->isSigned() ? Fill::Sign : Fill::Zeros;
    Value *Left = Operand(0, Upper), *Right = Operand(1, Upper);
    return B.CreateICmp(Compare->getPredicate(), Left, Right);
  }
  if (!isNarrow(&I))
    return nullptr;
  if (auto *Binary = dyn_cast<BinaryOperator>(&I)) {
    Fill Upper = fillFor(Binary->getOpcode());
    Value *Left = Operand(0, Upper);
    Value *Right = Operand(1, I.isShift() ? Fill::Zeros : Upper);
    return Narrow(B.CreateBinOp(Binary->getOpcode(), Left, Right));
  }
  if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(&I)) {
    Fill Upper = Extreme->isSigned() ? Fill::Sign : Fill::Zeros;
    Value *Left = Operand(0, Upper), *Right = Operand(1, Upper);
    return Narrow(
        B.CreateBinaryIntrinsic(Extreme->getIntrinsicID(), Left, Right));
  }
  return nullptr;
}

PreservedAnalyses WidenArithmeticPass::run(Function &F,
                                           FunctionAnalysisManager &) {
  SmallVector<WeakTrackingVH> Unused;
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    for (Instruction &I : make_early_inc_range(*Block))
      if (Value *Wide = computeWide(I)) {
        I.replaceAllUsesWith(Wide);
        I.eraseFromParent();
        Unused.push_back(Wide);
      }
  if (Unused.empty())
    return PreservedAnalyses::all();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
  return PreservedAnalyses::none().preserveSet<CFGAnalyses>();
}
