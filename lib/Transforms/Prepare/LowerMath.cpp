//===- LowerMath.cpp - Math that NVPTX has no instruction for -------------===//

#include "LowerMath.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

/// The stem of the libdevice function that stands in for \p I, or nothing if
/// the back end can compile \p I.
static StringRef libDeviceStem(const Instruction &I) {
  // The back end's x - trunc(x / y) * y is not exact.
  if (I.getOpcode() == Instruction::FRem)
    return "fmod";
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return "";
  bool MayApproximate =
      I.getType()->getScalarType()->isFloatTy() && I.hasApproxFunc();
  switch (Call->getIntrinsicID()) {
  case Intrinsic::sin:
  case Intrinsic::cos:
  case Intrinsic::tanh:
    if (MayApproximate)
      return "";
    [[fallthrough]];
  case Intrinsic::acos:
  case Intrinsic::asin:
  case Intrinsic::atan:
  case Intrinsic::atan2:
  case Intrinsic::cosh:
  case Intrinsic::exp:
  case Intrinsic::exp10:
  case Intrinsic::exp2:
  case Intrinsic::ldexp:
  case Intrinsic::log:
  case Intrinsic::log10:
  case Intrinsic::log2:
  case Intrinsic::pow:
  case Intrinsic::powi:
  case Intrinsic::sinh:
  case Intrinsic::tan:
    return Intrinsic::getBaseName(Call->getIntrinsicID()).split('.').second;
  default:
    return "";
  }
}

/// Calls libdevice on scalars. It has no half precision: float serves.
static Value *callOnScalars(IRBuilder<> &Builder, StringRef Stem,
                            SmallVector<Value *, 2> Arguments) {
  Type *Result = Arguments.front()->getType();
  Type *Real = Result->isDoubleTy() ? Result : Builder.getFloatTy();
  SmallVector<Type *, 2> Types;
  for (Value *&Argument : Arguments) {
    Argument = Argument->getType()->isIntegerTy()
                   ? Builder.CreateSExt(Argument, Builder.getInt32Ty())
                   : Builder.CreateFPExt(Argument, Real);
    Types.push_back(Argument->getType());
  }
  FunctionCallee Callee =
      Builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          ("__nv_" + Stem + (Real->isFloatTy() ? "f" : "")).str(),
          FunctionType::get(Real, Types, /*isVarArg=*/false));
  return Builder.CreateFPTrunc(Builder.CreateCall(Callee, Arguments), Result);
}

/// Returns null if libdevice has nothing for the types of \p Operands.
static Value *callLibDevice(IRBuilder<> &Builder, StringRef Stem,
                            SmallVector<Value *, 2> Operands) {
  if (any_of(Operands, [](const Value *V) {
        Type *Scalar = V->getType()->getScalarType();
        return V->getType()->isScalableTy() ||
               Scalar->getScalarSizeInBits() >
                   (Scalar->isIntegerTy() ? 32 : 64);
      }))
    return nullptr;
  auto *Vector = dyn_cast<FixedVectorType>(Operands.front()->getType());
  if (!Vector)
    return callOnScalars(Builder, Stem, Operands);
  Value *Result = PoisonValue::get(Vector);
  for (unsigned Lane : seq(Vector->getNumElements())) {
    SmallVector<Value *, 2> Scalars;
    for (Value *V : Operands)
      Scalars.push_back(V->getType()->isVectorTy()
                            ? Builder.CreateExtractElement(V, Lane)
                            : V);
    Result = Builder.CreateInsertElement(
        Result, callOnScalars(Builder, Stem, Scalars), Lane);
  }
  return Result;
}

/// The replacement for \p I, or null if it needs none.
static Value *lower(Instruction &I) {
  IRBuilder<> Builder(&I);
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (StringRef Stem = libDeviceStem(I); !Stem.empty())
    return callLibDevice(
        Builder, Stem,
        SmallVector<Value *, 2>(Call ? Call->args() : I.operands()));
  if (!Call || Call->arg_size() != 1)
    return nullptr;

  Value *X = Call->getArgOperand(0);
  auto Pair = [&](Value *First, Value *Second) -> Value * {
    return First ? Builder.CreateInsertValue(
                       Builder.CreateInsertValue(PoisonValue::get(I.getType()),
                                                 First, 0),
                       Second, 1)
                 : nullptr;
  };
  switch (Call->getIntrinsicID()) {
  case Intrinsic::sincos:
  case Intrinsic::sincospi: {
    bool ByPi = Call->getIntrinsicID() == Intrinsic::sincospi;
    Value *Sine = callLibDevice(Builder, ByPi ? "sinpi" : "sin", {X});
    return Pair(Sine, callLibDevice(Builder, ByPi ? "cospi" : "cos", {X}));
  }
  case Intrinsic::modf: {
    // The comparison makes the fraction of an infinity zero.
    Value *Whole = Builder.CreateUnaryIntrinsic(Intrinsic::trunc, X);
    Value *Rest = Builder.CreateFSub(X, Whole);
    Rest = Builder.CreateSelect(Builder.CreateFCmpOEQ(X, Whole),
                                Constant::getNullValue(X->getType()), Rest);
    return Pair(Builder.CreateCopySign(Rest, X), Whole);
  }
  case Intrinsic::lround:
  case Intrinsic::llround:
    return Builder.CreateFreeze(Builder.CreateFPToSI(
        Builder.CreateUnaryIntrinsic(Intrinsic::round, X), I.getType()));
  case Intrinsic::lrint:
  case Intrinsic::llrint:
    return Builder.CreateFreeze(Builder.CreateFPToSI(
        Builder.CreateUnaryIntrinsic(Intrinsic::rint, X), I.getType()));
  default:
    return nullptr;
  }
}

void cudaclang::lowerMath(Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (Value *Replacement = lower(I)) {
        Replacement->takeName(&I);
        I.replaceAllUsesWith(Replacement);
        I.eraseFromParent();
      }
}
