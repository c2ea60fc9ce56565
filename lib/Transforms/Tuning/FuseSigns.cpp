//===- FuseSigns.cpp - Add or subtract in one instruction -----------------===//

#include "cudaclang/Transforms/Tuning/FuseSigns.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace cudaclang;

static bool fuse(Instruction &Sum) {
  Value *Condition, *X, *Y;
  auto AddsChoice = [&](auto IfTrue, auto IfFalse) {
    return match(
        &Sum, m_c_FAdd(m_OneUse(m_Select(m_Value(Condition), IfTrue, IfFalse)),
                       m_Value(Y)));
  };
  bool NegatesIfTrue = AddsChoice(m_FNeg(m_Value(X)), m_Deferred(X));
  if (!NegatesIfTrue && !AddsChoice(m_Value(X), m_FNeg(m_Deferred(X))))
    return false;

  IRBuilder<> B(&Sum);
  double IfTrue = NegatesIfTrue ? -1 : 1;
  Value *Sign =
      B.CreateSelect(Condition, ConstantFP::get(Sum.getType(), IfTrue),
                     ConstantFP::get(Sum.getType(), -IfTrue));
  Sum.replaceAllUsesWith(B.CreateFMA(Sign, X, Y));
  return true;
}

PreservedAnalyses FuseSignsPass::run(Function &F, FunctionAnalysisManager &) {
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(F))
    if ((I.getType()->isFloatTy() || I.getType()->isDoubleTy()) && fuse(I))
      Replaced.push_back(&I);
  if (Replaced.empty())
    return PreservedAnalyses::all();
  RecursivelyDeleteTriviallyDeadInstructions(Replaced);
  return PreservedAnalyses::none().preserveSet<CFGAnalyses>();
}
