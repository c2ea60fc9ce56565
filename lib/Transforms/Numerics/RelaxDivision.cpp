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

/// Returns the intrinsic that \p Division must become, if any.
static Value *replacement(Instruction &Division, bool Precise) {
  IRBuilder<> Builder(&Division);
  bool Flushes = Division.getFunction()
                     ->getDenormalMode(APFloat::IEEEsingle())
                     .outputsAreZero();
  Value *A = Division.getOperand(0), *B = Division.getOperand(1);
  bool IsReciprocal = match(A, m_FPOne());
  if (!Precise && !IsReciprocal)
    return Builder.CreateIntrinsic(Flushes ? Intrinsic::nvvm_div_full_ftz
                                           : Intrinsic::nvvm_div_full,
                                   {A, B});
  // The back end would merge these two into an approximation of both.
  if (Precise && IsReciprocal &&
      match(B, m_CombineOr(m_Intrinsic<Intrinsic::nvvm_sqrt_approx_f>(),
                           m_Intrinsic<Intrinsic::nvvm_sqrt_approx_ftz_f>())))
    return Builder.CreateIntrinsic(
        Flushes ? Intrinsic::nvvm_rcp_rn_ftz_f : Intrinsic::nvvm_rcp_rn_f, B);
  return nullptr;
}

PreservedAnalyses RelaxDivisionPass::run(Function &F,
                                         FunctionAnalysisManager &) {
  auto *Flag = mdconst::dyn_extract_or_null<ConstantInt>(
      F.getParent()->getModuleFlag("nvvm-reflect-prec-div"));
  bool Precise = !Flag || !Flag->isZero(), Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (I.getOpcode() != Instruction::FDiv || !I.getType()->isFloatTy() ||
        I.hasApproxFunc())
      continue;
    Value *Quotient = replacement(I, Precise);
    Changed |= Quotient || !Precise;
    if (!Quotient) {
      I.setHasApproxFunc(!Precise);
      continue;
    }
    Quotient->takeName(&I);
    I.replaceAllUsesWith(Quotient);
    I.eraseFromParent();
  }
  if (!Changed)
    return PreservedAnalyses::all();
  return PreservedAnalyses::none().preserveSet<CFGAnalyses>();
}
