//===- Specialize.cpp - Put launch-site constants into a body -------------===//

#include "Specialize.h"
#include "cudaclang/Analysis/Kernel/Geometry.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace cudaclang;

static bool isApproximate(const Instruction &I) {
  if (isa<FPMathOperator>(I) &&
      (I.hasApproxFunc() || I.hasAllowReciprocal() || I.hasAllowReassoc()))
    return true;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  StringRef Name = Call ? Call->getCalledFunction()->getName() : "";
  return Name.contains(".approx") || Name.contains(".full");
}

const KernelHints *cudaclang::usableHints(const Function &Kernel,
                                          const FastPathOptions &Options) {
  auto It = Options.Hints.find(Kernel.getName());
  if (It == Options.Hints.end() ||
      It->second.Arguments.size() != Kernel.arg_size())
    return nullptr;
  // A conversion of something that involves a load or an index never folds.
  auto MayFold = [](const Instruction &I) {
    return isa<SIToFPInst, UIToFPInst>(I) &&
           !dependsOn(&I, [](Coordinate C) { return C.isIndex(); });
  };
  if (any_of(instructions(Kernel), isApproximate) &&
      any_of(instructions(Kernel), MayFold))
    return nullptr;
  return &It->second;
}

void cudaclang::forEachHinted(Function &Kernel, const KernelHints &Hints,
                              function_ref<void(Value &, int64_t)> Visit) {
  for (auto [Parameter, Hint] : zip(Kernel.args(), Hints.Arguments))
    if (Hint && Parameter.getType()->isIntegerTy() && !Parameter.use_empty())
      Visit(Parameter, *Hint);
  for (Instruction &I : instructions(Kernel))
    if (std::optional<Coordinate> C = matchCoordinate(&I);
        C && C->What == Coordinate::BlockSize && Hints.BlockSize[C->Axis])
      Visit(I, *Hints.BlockSize[C->Axis]);
}

Value *cudaclang::specialize(const Body &Fast, const KernelHints &Hints,
                             IRBuilderBase &Builder,
                             function_ref<Value *(const Value *)> Read) {
  Value *AsHinted = nullptr;
  forEachHinted(Fast.function(), Hints, [&](Value &V, int64_t Hint) {
    Constant *Known = Builder.getInt(
        APInt(64, Hint, true).sextOrTrunc(V.getType()->getIntegerBitWidth()));
    Value *Matches = Builder.CreateICmpEQ(Read(&V), Known);
    AsHinted = AsHinted ? Builder.CreateAnd(AsHinted, Matches) : Matches;
    V.replaceAllUsesWith(Known);
  });
  if (!AsHinted)
    return Builder.getTrue();
  Fast.simplify();
  Fast.unrollConstantLoops();
  Fast.simplify();
  return AsHinted;
}
