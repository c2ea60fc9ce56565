//===- CountBits.cpp - Turn bit-counting loops into one instruction -------===//

#include "cudaclang/Transforms/Tuning/CountBits.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/IndVarSimplify.h"
#include "llvm/Transforms/Scalar/LoopDeletion.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace cudaclang;

static bool addCounter(Loop &L) {
  BasicBlock *Body = L.getHeader(), *Before = L.getLoopPredecessor();
  ICmpInst *Test = L.getLatchCmpInst();
  if (L.getNumBlocks() != 1 || !Before || !Test || !Test->isEquality() ||
      !Test->hasOneUse() || !match(Test->getOperand(1), m_Zero()))
    return false;
  BasicBlock *IfZero = Body->getTerminator()->getSuccessor(
      Test->getPredicate() == ICmpInst::ICMP_NE);
  Value *Next = Test->getOperand(0), *X;
  if (IfZero == Body ||
      !match(Next,
             m_c_And(m_Value(X), m_OneUse(m_Add(m_Deferred(X), m_AllOnes())))))
    return false;
  auto *Bits = dyn_cast<PHINode>(X);
  if (!Bits || Bits->getParent() != Body ||
      Bits->getIncomingValueForBlock(Body) != Next || !Bits->hasNUses(2) ||
      !Next->hasNUses(2))
    return false;

  IRBuilder<> B(Before->getTerminator());
  Value *One = ConstantInt::get(Bits->getType(), 1);
  Value *Trips = B.CreateBinaryIntrinsic(
      Intrinsic::umax,
      B.CreateUnaryIntrinsic(Intrinsic::ctpop,
                             Bits->getIncomingValueForBlock(Before)),
      One);
  // The value that lost a bit on each trip now loses 1.
  Bits->setIncomingValueForBlock(Before, Trips);
  B.SetInsertPoint(cast<Instruction>(Next));
  Next->replaceAllUsesWith(B.CreateNUWSub(Bits, One));
  return true;
}

PreservedAnalyses CountBitsPass::run(Function &F,
                                     FunctionAnalysisManager &Analyses) {
  bool Changed = false;
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    Changed |= addCounter(*L);
  if (!Changed)
    return PreservedAnalyses::all();

  Analyses.invalidate(F, PreservedAnalyses::none());
  LoopPassManager RemoveLoops;
  RemoveLoops.addPass(IndVarSimplifyPass());
  RemoveLoops.addPass(LoopDeletionPass());
  FunctionPassManager Cleanup;
  Cleanup.addPass(InstCombinePass());
  Cleanup.addPass(createFunctionToLoopPassAdaptor(std::move(RemoveLoops)));
  Cleanup.addPass(SimplifyCFGPass());
  Cleanup.addPass(InstCombinePass());
  Cleanup.run(F, Analyses);
  return PreservedAnalyses::none();
}
