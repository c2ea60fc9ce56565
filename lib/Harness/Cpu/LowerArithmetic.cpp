//===- LowerArithmetic.cpp - The GPU's arithmetic on the host -------------===//
//
// What has a rounding mode gives a GPU's bits. What PTX calls approximate is
// computed more precisely than a GPU does, and so within its stated error.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace cudaclang::harness::cpu;

namespace {

/// One operation. Each function returns null if it does not know the name.
class Operation {
public:
  Operation(Lowering &State, Builder &B, ArrayRef<StringRef> Words,
            ArrayRef<Value *> Operands, Type *ResultType)
      : State(State), B(B), Words(Words), Name(Words[0]), Operands(Operands),
        ResultType(ResultType) {}

  Value *lower();

private:
  Value *lowerInteger();
  Value *lowerDotProduct();
  Value *lowerConversion();
  Value *lowerRounded();
  Value *lowerFunction();
  Value *flush(Value *V);
  Value *saturate(Value *V);

  bool has(StringRef Word) const { return is_contained(Words, Word); }
  Rounding rounding() const {
    return has("rz")   ? Rounding::Zero
           : has("rm") ? Rounding::Down
           : has("rp") ? Rounding::Up
                       : Rounding::Nearest;
  }
  Constant *real(double Value) const {
    return ConstantFP::get(ResultType, Value);
  }

  Lowering &State;
  Builder &B;
  ArrayRef<StringRef> Words;
  StringRef Name;
  SmallVector<Value *, 3> Operands;
  Type *ResultType;
};

} // namespace

Value *Operation::flush(Value *V) {
  if (!has("ftz") || !V->getType()->isFloatingPointTy())
    return V;
  Value *Zero = B.CreateCopySign(ConstantFP::getZero(V->getType()), V);
  return B.CreateSelect(B.createIsFPClass(V, fcSubnormal), Zero, V);
}

Value *Operation::saturate(Value *V) {
  return B.CreateMinimumNum(B.CreateMaximumNum(V, real(0)), real(1));
}

/// idp4a multiplies four bytes by four; idp2a two halves by two of the bytes.
Value *Operation::lowerDotProduct() {
  unsigned Count = Name == "idp4a" ? 4 : 2;
  unsigned Skipped =
      Count == 2 && cast<ConstantInt>(Operands[2])->isOne() ? 2 : 0;
  auto Part = [&](unsigned Operand, unsigned Index, unsigned Bits) {
    Value *Field = B.CreateTrunc(B.CreateLShr(Operands[Operand], Index * Bits),
                                 B.getIntNTy(Bits));
    return B.CreateIntCast(Field, ResultType, Words[Operand + 1] == "s");
  };
  Value *Sum = Operands.back();
  for (unsigned Index : seq(Count)) {
    Value *Left = Part(0, Index, 32 / Count);
    Sum = B.CreateAdd(Sum, B.CreateMul(Left, Part(1, Index + Skipped, 8)));
  }
  return Sum;
}

Value *Operation::lowerInteger() {
  bool IsSigned = !Words.back().starts_with("u");
  unsigned Bits = ResultType->getScalarSizeInBits();
  auto Product = [&](unsigned From) {
    Value *Factors[2];
    for (auto [Factor, Operand] : zip(Factors, Operands))
      Factor = B.CreateIntCast(B.CreateTrunc(Operand, B.getIntNTy(From)),
                               B.getIntNTy(2 * Bits), IsSigned);
    return B.CreateMul(Factors[0], Factors[1]);
  };
  if (Name == "mulhi")
    return B.CreateTrunc(B.CreateLShr(Product(Bits), Bits), ResultType);
  if (Name == "mul24")
    return B.CreateTrunc(Product(24), ResultType);
  if (Name == "sad") {
    auto Pick = [&](Intrinsic::ID Signed, Intrinsic::ID Unsigned) {
      return B.CreateBinaryIntrinsic(IsSigned ? Signed : Unsigned, Operands[0],
                                     Operands[1]);
    };
    Value *Larger = Pick(Intrinsic::smax, Intrinsic::umax);
    return B.CreateAdd(
        B.CreateSub(Larger, Pick(Intrinsic::smin, Intrinsic::umin)),
        Operands[2]);
  }
  if (Name == "prmt" && Words.size() == 1)
    return State.call(B, runtime::permuteBytes, Operands[0], Operands[1],
                      Operands[2]);
  if (Name == "idp4a" || Name == "idp2a")
    return lowerDotProduct();
  if (Name == "fshl" || Name == "fshr") {
    bool IsLeft = Name == "fshl";
    Value *Shifted = B.CreateIntrinsic(
        ResultType, IsLeft ? Intrinsic::fshl : Intrinsic::fshr, Operands);
    return B.CreateSelect(
        B.CreateICmpULT(Operands[2], ConstantInt::get(ResultType, Bits)),
        Shifted, Operands[IsLeft]);
  }
  return nullptr;
}

/// Names like f2ull.rz and ui2d.rn.
Value *Operation::lowerConversion() {
  if (Name == "lohi") {
    Value *High = B.CreateShl(B.CreateZExt(Operands[1], B.getInt64Ty()), 32);
    return B.CreateBitCast(
        B.CreateOr(High, B.CreateZExt(Operands[0], B.getInt64Ty())),
        ResultType);
  }
  auto [From, To] = Name.split('2');
  auto IsReal = [](StringRef Type) { return Type == "f" || Type == "d"; };
  auto IsInteger = [](StringRef Type) {
    return is_contained({"i", "ui", "ll", "ull"}, Type);
  };
  Value *Source = Operands[0];
  if (Name == "d2i" && (has("hi") || has("lo")))
    return B.CreateTrunc(
        B.CreateLShr(B.CreateBitCast(Source, B.getInt64Ty()), has("hi") * 32),
        ResultType);
  if (Name == "d2f")
    return State.call(B, runtime::narrow, rounding(), Source);
  if (Name == "f2h")
    return B.CreateBitCast(B.CreateFPTrunc(Source, B.getHalfTy()), ResultType);
  if (IsReal(From) && IsInteger(To)) {
    static constexpr Intrinsic::ID ToWhole[] = {
        Intrinsic::roundeven, Intrinsic::trunc, Intrinsic::floor,
        Intrinsic::ceil};
    Value *Result = B.CreateIntrinsic(
        ResultType,
        To.starts_with("u") ? Intrinsic::fptoui_sat : Intrinsic::fptosi_sat,
        B.CreateUnaryIntrinsic(ToWhole[unsigned(rounding())], Source));
    // Only from float to 32 bits does a NaN give zero.
    unsigned Bits = ResultType->getIntegerBitWidth();
    if (From == "f" && Bits == 32)
      return Result;
    return B.CreateSelect(B.CreateFCmpUNO(Source, Source),
                          B.getInt(APInt::getSignMask(Bits)), Result);
  }
  if (!IsInteger(From) || !IsReal(To))
    return nullptr;
  bool IsSigned = !From.starts_with("u");
  Source = B.CreateIntCast(Source, B.getInt64Ty(), IsSigned);
  return To == "f" ? State.call(B, runtime::convertInteger<float>, rounding(),
                                Source, IsSigned)
                   : State.call(B, runtime::convertInteger<double>, rounding(),
                                Source, IsSigned);
}

Value *Operation::lowerRounded() {
  auto Op = StringSwitch<std::optional<Arithmetic>>(Name)
                .Case("add", Arithmetic::Add)
                .Case("sub", Arithmetic::Subtract)
                .Case("mul", Arithmetic::Multiply)
                .Cases({"div", "rcp"}, Arithmetic::Divide)
                .Case("fma", Arithmetic::Fma)
                .Case("sqrt", Arithmetic::Sqrt)
                .Default(std::nullopt);
  if (!Op)
    return nullptr;
  if (Name == "rcp")
    Operands.insert(Operands.begin(), real(1));
  Operands.resize(3, real(0));
  Value *X = Operands[0], *Y = Operands[1], *Z = Operands[2];
  if (rounding() != Rounding::Nearest)
    return ResultType->isFloatTy() ? State.call(B, runtime::compute<float>, *Op,
                                                rounding(), X, Y, Z)
                                   : State.call(B, runtime::compute<double>,
                                                *Op, rounding(), X, Y, Z);
  switch (*Op) {
  case Arithmetic::Add:
    return B.CreateFAdd(X, Y);
  case Arithmetic::Subtract:
    return B.CreateFSub(X, Y);
  case Arithmetic::Multiply:
    return B.CreateFMul(X, Y);
  case Arithmetic::Divide:
    return B.CreateFDiv(X, Y);
  case Arithmetic::Fma:
    return B.CreateFMA(X, Y, Z);
  case Arithmetic::Sqrt:
    return B.CreateUnaryIntrinsic(Intrinsic::sqrt, X);
  }
  llvm_unreachable("unknown operation");
}

Value *Operation::lowerFunction() {
  if (Name == "saturate")
    return saturate(Operands[0]);
  if (Name == "rsqrt") {
    Value *Root = B.CreateUnaryIntrinsic(
        Intrinsic::sqrt, B.CreateFPExt(Operands[0], B.getDoubleTy()));
    return B.CreateFPTrunc(
        B.CreateFDiv(ConstantFP::get(B.getDoubleTy(), 1), Root), ResultType);
  }
  Intrinsic::ID Same = StringSwitch<Intrinsic::ID>(Name)
                           .Case("floor", Intrinsic::floor)
                           .Case("ceil", Intrinsic::ceil)
                           .Case("trunc", Intrinsic::trunc)
                           .Case("round", Intrinsic::roundeven)
                           .Case("fabs", Intrinsic::fabs)
                           .Case("fmin", Intrinsic::minimumnum)
                           .Case("fmax", Intrinsic::maximumnum)
                           .Case("ex2", Intrinsic::exp2)
                           .Case("lg2", Intrinsic::log2)
                           .Case("sin", Intrinsic::sin)
                           .Case("cos", Intrinsic::cos)
                           .Case("tanh", Intrinsic::tanh)
                           .Default(Intrinsic::not_intrinsic);
  return Same ? B.CreateIntrinsic(ResultType, Same, Operands) : lowerRounded();
}

Value *Operation::lower() {
  if (Operands.empty() || has("nan") || has("xorsign") || has("relu"))
    return nullptr;
  for (Value *&Operand : Operands)
    Operand = flush(Operand);
  Value *Result = lowerConversion();
  if (!Result && ResultType->isIntegerTy())
    return lowerInteger();
  if (!Result && (ResultType->isFloatTy() || ResultType->isDoubleTy()))
    Result = lowerFunction();
  if (!Result)
    return nullptr;
  return flush(has("sat") ? saturate(Result) : Result);
}

Value *cudaclang::harness::cpu::lowerArithmetic(Lowering &State, Builder &B,
                                                ArrayRef<StringRef> Words,
                                                ArrayRef<Value *> Operands,
                                                Type *ResultType) {
  return Operation(State, B, Words, Operands, ResultType).lower();
}
