//===- RelaxDivision.cpp - What -prec-div=false asks for ------------------===//

#include "cudaclang/Transforms/Numerics/RelaxDivision.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace cudaclang;

PreservedAnalyses RelaxDivisionPass::run(Function &F,
                                         FunctionAnalysisManager &) {
  auto *Precise = mdconst::dyn_extract_or_null<ConstantInt>(
      F.getParent()->getModuleFlag("nvvm-reflect-prec-div"));
  if (!Precise || !Precise->isZero())
    return PreservedAnalyses::all();

  bool Flushes = F.getDenormalMode(APFloat::IEEEsingle()).outputsAreZero();
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (I.getOpcode() != Instruction::FDiv || !I.getType()->isFloatTy() ||
        I.hasApproxFunc())
      continue;
    if (match(I.getOperand(0), m_FPOne())) {
      I.setHasApproxFunc(true);
      continue;
    }
    Value *Quotient = IRBuilder<>(&I).CreateIntrinsic(
        Flushes ? Intrinsic::nvvm_div_full_ftz : Intrinsic::nvvm_div_full,
        {I.getOperand(0), I.getOperand(1)});
    Quotient->takeName(&I);
    I.replaceAllUsesWith(Quotient);
    I.eraseFromParent();
  }
  return PreservedAnalyses::none().preserveSet<CFGAnalyses>();
}
