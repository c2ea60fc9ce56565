//===- FoldPowersOfTwo.cpp - Fold the approximations that are exact -------===//

#include "cudaclang/Transforms/Tuning/FoldPowersOfTwo.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/ValueHandle.h"
#include <cmath>

using namespace llvm;
using namespace cudaclang;

static Constant *fold(const IntrinsicInst &Call) {
  const auto *Argument = Call.arg_size() == 1
                             ? dyn_cast<ConstantFP>(Call.getArgOperand(0))
                             : nullptr;
  if (!Argument || !Call.getType()->isFloatTy())
    return nullptr;
  const APFloat &X = Argument->getValue();
  switch (Call.getIntrinsicID()) {
  case Intrinsic::nvvm_lg2_approx_f:
  case Intrinsic::nvvm_lg2_approx_ftz_f:
    if (int Exponent = X.getExactLog2(); X.isNormal() && Exponent != INT_MIN)
      return ConstantFP::get(Call.getType(), Exponent);
    return nullptr;
  case Intrinsic::nvvm_ex2_approx:
  case Intrinsic::nvvm_ex2_approx_ftz:
    if (float Power = X.convertToFloat();
        X.isInteger() && std::abs(Power) <= 126)
      return ConstantFP::get(Call.getType(), std::ldexp(1.0, int(Power)));
    return nullptr;
  default:
    return nullptr;
  }
}

PreservedAnalyses FoldPowersOfTwoPass::run(Function &F,
                                           FunctionAnalysisManager &) {
  // Folding one call can erase or simplify those after it.
  SmallVector<WeakVH> Calls;
  for (Instruction &I : instructions(F))
    if (isa<IntrinsicInst>(I) && I.getType()->isFloatTy())
      Calls.push_back(&I);

  bool Changed = false;
  for (Value *Each : Calls)
    if (auto *Call = cast_if_present<IntrinsicInst>(Each))
      if (Constant *Result = fold(*Call)) {
        replaceAndRecursivelySimplify(Call, Result);
        Changed = true;
      }
  return Changed ? PreservedAnalyses::none().preserveSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
