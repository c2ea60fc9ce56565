//===- GuardBuilder.cpp - Emit the run-time checks of a fast path ---------===//

#include "GuardBuilder.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace cudaclang;

/// Factors are held to this, so that a product of two is exact.
static constexpr unsigned FactorBits = 31;
/// Terms are held to this, so that a sum of them, plus an address, is exact.
static constexpr unsigned TermBits = 54;

static unsigned bitsOf(double Magnitude) {
  return Magnitude >= 0x1p63 ? 63 : Log2_64_Ceil(uint64_t(Magnitude) | 1);
}

void GuardBuilder::require(Value *Condition) {
  Passed = Passed ? Builder.CreateAnd(Passed, Condition) : Condition;
}

void GuardBuilder::require(const Conditions &Guard) {
  for (const Polynomial &P : Guard.polynomials())
    require(isNonNegative(P));
}

Value *GuardBuilder::passed() {
  // A value that the kernel would not have used may be poison.
  return Passed ? Builder.CreateFreeze(Passed, "guard") : Builder.getTrue();
}

GuardBuilder::Number GuardBuilder::limit(Number N, unsigned Bits) {
  if (N.Bits <= Bits)
    return N;
  if (Limited.insert({N.Value, Bits}).second) {
    uint64_t Half = uint64_t(1) << Bits;
    require(Builder.CreateICmpULT(
        Builder.CreateAdd(N.Value, Builder.getInt64(Half)),
        Builder.getInt64(2 * Half)));
  }
  return {N.Value, Bits};
}

/// Divides in 32 bits, since a GPU takes a hundred instructions for 64.
Value *GuardBuilder::quotient(Number Dividend, Number Divisor) {
  if (auto *Constant = dyn_cast<ConstantInt>(Divisor.Value);
      Constant && Constant->getValue().isPowerOf2())
    return Builder.CreateAShr(Dividend.Value, Constant->getValue().logBase2());
  auto Narrow = [&](Number N) {
    return Builder.CreateFreeze(
        Builder.CreateTrunc(limit(N, FactorBits).Value, Builder.getInt32Ty()));
  };
  Value *Top = Narrow(Dividend);
  Value *Bottom = Builder.CreateBinaryIntrinsic(
      Intrinsic::smax, Narrow(Divisor), Builder.getInt32(1));
  // Rounding down a negative number is rounding its complement towards zero.
  Value *Sign = Builder.CreateAShr(Top, 31);
  Value *Result = Builder.CreateUDiv(Builder.CreateXor(Top, Sign), Bottom);
  return Builder.CreateSExt(Builder.CreateXor(Result, Sign),
                            Builder.getInt64Ty());
}

GuardBuilder::Number GuardBuilder::symbol(Symbol S) {
  const SymbolInfo &Info = Algebra.info(S);

  if (Info.What == SymbolInfo::Geometry || Info.What == SymbolInfo::Opaque) {
    Value *V =
        Info.Source ? read(Info.Source) : read(*Indices::asCoordinate(S));
    return {Builder.CreateSExt(V, Builder.getInt64Ty()),
            bitsOf(std::max(-Info.Range.Min - 1, Info.Range.Max))};
  }
  Number Left = sum(Info.Left), Right = sum(Info.Right);
  if (Info.What == SymbolInfo::Quotient)
    return {quotient(Left, Right), Left.Bits};
  return {Builder.CreateBinaryIntrinsic(Info.What == SymbolInfo::Minimum
                                            ? Intrinsic::smin
                                            : Intrinsic::smax,
                                        Left.Value, Right.Value),
          std::max(Left.Bits, Right.Bits)};
}

GuardBuilder::Number GuardBuilder::product(const Monomial &Factors) {
  if (auto It = Products.find(Factors); It != Products.end())
    return It->second;
  if (Factors.size() == 1)
    return Products[Factors] = symbol(Factors[0]);
  Number A = product(Monomial(ArrayRef(Factors).drop_back()));
  Number B = product({Factors.back()});
  if (A.Bits + B.Bits > 2 * FactorBits) {
    A = limit(A, FactorBits);
    B = limit(B, FactorBits);
  }
  return Products[Factors] = {Builder.CreateMul(A.Value, B.Value),
                              A.Bits + B.Bits};
}

GuardBuilder::Number GuardBuilder::sum(const Polynomial &P) {
  assert(P.isValid() && "an analysis should have declined");
  if (auto It = Sums.find(P); It != Sums.end())
    return It->second;
  Value *Total = nullptr;
  double Magnitude = 0;
  // The constant comes last, so that bounds which differ in it share the rest.
  for (const Term &T : reverse(P.terms())) {
    unsigned Bits = bitsOf(std::abs(T.Coefficient));
    Value *V = Builder.getInt64(T.Coefficient);
    if (!T.Factors.empty()) {
      // One limit for all common coefficients, so that they share the check.
      constexpr unsigned CommonBits = 12;
      Number N =
          limit(product(T.Factors), TermBits - std::max(Bits, CommonBits));
      V = T.Coefficient == 1 ? N.Value : Builder.CreateMul(N.Value, V);
      Bits += N.Bits;
    }
    Total = Total ? Builder.CreateAdd(Total, V) : V;
    Magnitude += std::ldexp(1.0, Bits);
  }
  return Sums[P] = {Total ? Total : Builder.getInt64(0), bitsOf(Magnitude)};
}

Value *GuardBuilder::evaluate(const Polynomial &P) { return sum(P).Value; }

Value *GuardBuilder::evaluateWrapping(const Polynomial &P) {
  Value *Total = nullptr;
  for (const Term &T : reverse(P.terms())) {
    Value *V = nullptr;
    for (Symbol S : T.Factors) {
      Value *Factor = product({S}).Value;
      V = V ? Builder.CreateMul(V, Factor) : Factor;
    }
    Value *Coefficient = Builder.getInt64(T.Coefficient);
    V = V ? Builder.CreateMul(V, Coefficient) : Coefficient;
    Total = Total ? Builder.CreateAdd(Total, V) : V;
  }
  return Total ? Total : Builder.getInt64(0);
}

Value *GuardBuilder::addressOf(Value *Base) {
  Value *&Address = Addresses[Base];
  if (!Address)
    Address = Builder.CreatePtrToInt(read(Base), Builder.getInt64Ty());
  return Address;
}

std::pair<Value *, Value *> GuardBuilder::evaluate(const Footprint &Reach) {
  Value *Base = addressOf(Reach.Base);
  Value *Begin = Builder.CreateAdd(Base, evaluate(Reach.Begin));
  return {Begin, Builder.CreateAdd(Base, evaluate(Reach.End))};
}

Value *GuardBuilder::isNonNegative(const Polynomial &P) {
  int64_t Constant = P.constantTerm();
  Polynomial Sum = P - Constant;
  if (Sum.leadingSign() < 0)
    return Builder.CreateICmpSLE(evaluate(-Sum), Builder.getInt64(Constant));
  return Builder.CreateICmpSGE(evaluate(Sum), Builder.getInt64(-Constant));
}

// The comparisons are signed because a footprint may begin below address zero.
Value *GuardBuilder::areDisjoint(const Footprint &A, const Footprint &B) {
  auto [BeginA, EndA] = evaluate(A);
  auto [BeginB, EndB] = evaluate(B);
  Value *Below = Builder.CreateICmpSLE(EndA, BeginB);
  return Builder.CreateOr(Below, Builder.CreateICmpSLE(EndB, BeginA));
}

Value *GuardBuilder::isAligned(Value *Base, const Polynomial &Offset,
                               unsigned Bytes) {
  Value *Address = evaluateWrapping(Offset.filter(
      [&](const Term &T) { return T.Coefficient % int64_t(Bytes) != 0; }));
  if (Base)
    Address = Builder.CreateAdd(addressOf(Base), Address);
  return Builder.CreateIsNull(Builder.CreateAnd(Address, Bytes - 1));
}

Value *LaunchGuardBuilder::read(Value *Fixed) {
  if (Value *Copy = Copies.lookup(Fixed))
    return Copy;
  if (auto *Parameter = dyn_cast<Argument>(Fixed))
    return Copies[Fixed] = readArgument(*Parameter);
  if (std::optional<Coordinate> C = matchCoordinate(Fixed))
    return Copies[Fixed] = read(*C);
  auto *Original = dyn_cast<Instruction>(Fixed);
  if (!Original)
    return Fixed;

  auto Operands = map_to_vector(Original->operand_values(),
                                [&](Value *V) { return read(V); });
  if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(Original))
    return Copies[Fixed] = Builder.CreateBinaryIntrinsic(
               Extreme->getIntrinsicID(), Operands[0], Operands[1]);
  if (const auto *Known = dyn_cast<ConstantInt>(Operands.back());
      Original->isIntDivRem() &&
      !(Known && Known->getValue().isStrictlyPositive())) {
    // The kernel may never reach this division, so it must not trap here.
    Type *Ty = Original->getType();
    Value *Dividend = Operands[0] = Builder.CreateFreeze(Operands[0]);
    Value *Divisor = Builder.CreateFreeze(Operands[1]);
    Value *Traps = Builder.CreateIsNull(Divisor);
    if (is_contained({Instruction::SDiv, Instruction::SRem},
                     Original->getOpcode())) {
      Value *IsLeast = Builder.CreateICmpEQ(
          Dividend,
          Builder.getInt(APInt::getSignedMinValue(Ty->getIntegerBitWidth())));
      Traps = either(
          Traps, both(IsLeast, Builder.CreateICmpEQ(
                                   Divisor, Constant::getAllOnesValue(Ty))));
    }
    Operands[1] = Builder.CreateSelect(Traps, ConstantInt::get(Ty, 1), Divisor);
  }
  Instruction *Copy = Original->clone();
  for (auto [Position, Operand] : enumerate(Operands))
    Copy->setOperand(Position, Operand);
  Copy->dropPoisonGeneratingAnnotations();
  Copy->dropUnknownNonDebugMetadata();
  Copy->setDebugLoc({});
  Builder.Insert(Copy, Original->getName());
  Value *Result = Copy->isShift() ? Builder.CreateFreeze(Copy) : Copy;
  return Copies[Fixed] = Result;
}
