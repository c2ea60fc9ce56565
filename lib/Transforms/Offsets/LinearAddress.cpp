//===- LinearAddress.cpp - An address as a sum ----------------------------===//

#include "LinearAddress.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace cudaclang;

/// What is deeper or longer than this stays a leaf or a root.
static constexpr unsigned MaxDepth = 64, MaxTerms = 8;

void Sum::add(const Sum &Other, uint64_t Factor) {
  Constant += Other.Constant * Factor;
  Wasteful |= Other.Wasteful;
  for (auto [Index, Scale] : Other.Terms) {
    auto *Term = lower_bound(Terms, std::pair(Index, uint64_t(0)));
    if (Term == Terms.end() || Term->first != Index)
      Term = Terms.insert(Term, {Index, 0});
    if (!(Term->second += Scale * Factor))
      Terms.erase(Term);
  }
}

static uint64_t valueOf(const APInt &Bits, Reading How) {
  return How == Reading::Unsigned ? Bits.getZExtValue() : Bits.getSExtValue();
}

Sum AddressReader::sumOf(Leaf New) {
  auto KeyOf = [&](Value *Left, Value *Right) {
    return std::tuple(Left, Right, New.Opcode, unsigned(New.IsUnsigned));
  };
  auto Entry = LeafIndices.end();
  if (Instruction::isCommutative(New.Opcode))
    Entry = LeafIndices.find(KeyOf(New.Right, New.Left));
  if (Entry == LeafIndices.end())
    Entry = LeafIndices.try_emplace(KeyOf(New.Left, New.Right), Leaves.size())
                .first;
  if (Entry->second == Leaves.size())
    Leaves.push_back(New);
  return {{{Entry->second, 1}}};
}

Value *AddressReader::emit(unsigned Index, IRBuilder<> &Builder) const {
  auto [Left, Right, Opcode, IsUnsigned] = Leaves[Index];
  auto Narrow = [&, IsUnsigned = IsUnsigned](Value *V) {
    return Builder.CreateIntCast(V, Builder.getInt32Ty(), !IsUnsigned);
  };
  if (!Right)
    return Narrow(Left);
  if (Instruction::isBitwiseLogicOp(Opcode)) {
    Left = Narrow(Left);
    Right = Narrow(Right);
  }
  return Narrow(
      Builder.CreateBinOp(Instruction::BinaryOps(Opcode), Left, Right));
}

/// Whether an add, sub, mul, shl or disjoint or gives what integers would.
bool AddressReader::isExact(Value *Arithmetic, Reading How) const {
  auto *Op = dyn_cast<OverflowingBinaryOperator>(Arithmetic);
  bool IsSigned = How == Reading::Signed;
  if (!Op || How == Reading::Low32 || How == Reading::Low64 ||
      (IsSigned ? Op->hasNoSignedWrap() : Op->hasNoUnsignedWrap()))
    return true;
  auto RangeOf = [&](unsigned Index) {
    return computeConstantRangeIncludingKnownBits(Op->getOperand(Index),
                                                  IsSigned, Layout);
  };
  return ConstantRange::makeGuaranteedNoWrapRegion(
             Instruction::BinaryOps(Op->getOpcode()), RangeOf(1),
             IsSigned ? OverflowingBinaryOperator::NoSignedWrap
                      : OverflowingBinaryOperator::NoUnsignedWrap)
      .contains(RangeOf(0));
}

std::optional<Sum> AddressReader::splitBySign(Value *Index, unsigned Depth) {
  Sum Low = read(Index, Reading::Low32, Depth);
  // The difference of two such constants must not wrap either.
  int32_t Constant = Low.Constant;
  if (!isInt<31>(Constant))
    return std::nullopt;
  auto [Entry, IsNew] = LeavesBySign.try_emplace(Low.Terms, Leaves.size());
  if (IsNew)
    Leaves.push_back({});
  return Sum{{{Entry->second, 1}}, uint64_t(Constant)};
}

std::optional<Sum> AddressReader::splitCast(CastInst &Cast, Reading How,
                                            unsigned Depth) {
  Value *Source = Cast.getOperand(0);
  if (!isa<SExtInst, ZExtInst, TruncInst>(Cast) ||
      Source->getType()->getIntegerBitWidth() > 64)
    return std::nullopt;
  if (How == Reading::Low32 && Source->getType()->getIntegerBitWidth() >= 32)
    return read(Source, How, Depth);
  if (isa<TruncInst>(Cast)) {
    bool KeepsValue = How == Reading::Signed ? Cast.hasNoSignedWrap()
                                             : Cast.hasNoUnsignedWrap();
    return KeepsValue ? std::optional(read(Source, How, Depth)) : std::nullopt;
  }
  if (isa<SExtInst>(Cast))
    return How == Reading::Unsigned
               ? std::nullopt
               : std::optional(read(Source, Reading::Signed, Depth));
  // Both readings of a value that is not negative are right. A negative
  // constant is the one way to write a subtraction.
  bool EitherWill = Cast.hasNonNeg() || isKnownNonNegative(Source, Layout);
  if (BySign && EitherWill && Source->getType()->isIntegerTy(32))
    if (std::optional<Sum> Result = splitBySign(Source, Depth))
      return Result;
  return read(Source,
              EitherWill && isExact(Source, Reading::Signed)
                  ? Reading::Signed
                  : Reading::Unsigned,
              Depth);
}

/// Swizzles and padding: takes out of a xor, and or right shift the constant
/// that passes through it undisturbed.
Sum AddressReader::splitBitwise(BinaryOperator &Op, Reading How,
                                unsigned Depth) {
  Value *Left = Op.getOperand(0), *Right = Op.getOperand(1), *Inner;
  unsigned Opcode = Op.getOpcode(), Width = Op.getType()->getIntegerBitWidth();
  Sum Result;
  const APInt *Added, *Bits;
  if (Op.isShift()) {
    // (x + k * 2^s) >> s is (x >> s) + k.
    Reading Shifts =
        Opcode == Instruction::LShr ? Reading::Unsigned : Reading::Signed;
    if (match(Right, m_APInt(Bits)) && !Bits->isZero() && Bits->ult(Width) &&
        match(Left, m_AddLike(m_Value(Inner), m_APInt(Added))) &&
        Bits->ule(Added->countr_zero()) && isExact(Left, Shifts) &&
        (Shifts == Reading::Unsigned || How != Reading::Unsigned)) {
      Result.Constant = valueOf(
          Shifts == Reading::Unsigned ? Added->lshr(*Bits) : Added->ashr(*Bits),
          How);
      Left = Inner;
    }
  } else {
    // Adding a multiple of 2^k commutes with changing the bits below k.
    for (unsigned Turn = 0; Turn < 2; ++Turn, std::swap(Left, Right))
      if (match(Left, m_AddLike(m_Value(Inner), m_APInt(Added))) &&
          computeKnownBits(Right, Layout).countMaxActiveBits() <=
              std::min(Added->countr_zero(), Width - 1) &&
          (Opcode == Instruction::And || isExact(Left, How))) {
        Result.Constant +=
            Opcode == Instruction::And ? 0 : valueOf(*Added, How);
        Left = Inner;
      }
    // Flipping a known bit adds or subtracts it.
    if (Opcode == Instruction::Xor && match(Right, m_APInt(Bits))) {
      KnownBits Known = computeKnownBits(Left, Layout);
      Result.Constant +=
          valueOf(*Bits & Known.Zero, How) - valueOf(*Bits & Known.One, How);
      APInt Rest = *Bits & ~(Known.Zero | Known.One);
      if (Rest.isZero()) {
        Result.add(read(Left, How, Depth));
        return Result;
      }
      Right = ConstantInt::get(Op.getType(), Rest);
    }
  }
  bool IsNonNegative =
      isKnownNonNegative(&Op, Layout) &&
      (Opcode != Instruction::Xor || isKnownNonNegative(Left, Layout));
  Result.add(
      sumOf({Left, Right, Opcode, How == Reading::Unsigned && !IsNonNegative}));
  return Result;
}

std::optional<Sum> AddressReader::split(Instruction &I, Reading How,
                                        unsigned Depth) {
  if (auto *Cast = dyn_cast<CastInst>(&I))
    return splitCast(*Cast, How, Depth);
  auto *Op = dyn_cast<BinaryOperator>(&I);
  if (!Op)
    return std::nullopt;
  Value *Left = Op->getOperand(0), *Right = Op->getOperand(1);
  auto *Fixed = dyn_cast<ConstantInt>(Right);
  uint64_t LeftFactor = 1, RightFactor = 1;
  switch (Op->getOpcode()) {
  case Instruction::Xor:
    // ~x is -1 - x.
    if (Fixed && Fixed->isMinusOne() && How != Reading::Unsigned) {
      LeftFactor = -1;
      break;
    }
    [[fallthrough]];
  case Instruction::And:
  case Instruction::LShr:
  case Instruction::AShr:
    return splitBitwise(*Op, How, Depth);
  case Instruction::Or:
    if (!cast<PossiblyDisjointInst>(Op)->isDisjoint() &&
        !haveNoCommonBitsSet(Left, Right, Layout))
      return std::nullopt;
    break;
  case Instruction::Add:
    break;
  case Instruction::Sub:
    RightFactor = -1;
    break;
  case Instruction::Mul:
    if (!Fixed)
      Fixed = dyn_cast<ConstantInt>(std::exchange(Left, Right));
    if (!Fixed)
      return std::nullopt;
    LeftFactor = valueOf(Fixed->getValue(), How);
    RightFactor = 0;
    break;
  case Instruction::Shl:
    if (!Fixed || Fixed->uge(Fixed->getBitWidth()))
      return std::nullopt;
    LeftFactor = uint64_t(1) << Fixed->getZExtValue();
    RightFactor = 0;
    break;
  default:
    return std::nullopt;
  }

  if (!isExact(Op, How)) {
    Blocked = true;
    if (Fixed && RightFactor)
      MayWrap.insert(Op);
    return std::nullopt;
  }
  Sum Result;
  Result.add(read(Left, How, Depth), LeftFactor);
  if (RightFactor)
    Result.add(read(Right, How, Depth), RightFactor);
  return Result;
}

Sum AddressReader::read(Value *Integer, Reading How, unsigned Depth) {
  if (auto *Fixed = dyn_cast<ConstantInt>(Integer))
    return {{}, valueOf(Fixed->getValue(), How)};
  if (auto Known = Sums.find({Integer, How}); Known != Sums.end())
    return Known->second;
  std::optional<Sum> Result;
  if (auto *I = dyn_cast<Instruction>(Integer); I && Depth < MaxDepth)
    Result = split(*I, How, Depth + 1);
  if (!Result || Result->Terms.size() > MaxTerms)
    Result = sumOf(
        {Integer, nullptr, 0,
         How == Reading::Unsigned && !isKnownNonNegative(Integer, Layout)});
  else if (How == Reading::Low32 && isa<BinaryOperator>(Integer) &&
           Integer->getType()->isIntegerTy(64))
    Result->Wasteful = true;
  return Sums[{Integer, How}] = *Result;
}

LinearAddress AddressReader::read(Value *Pointer, unsigned Depth) {
  if (auto Known = Addresses.find(Pointer); Known != Addresses.end())
    return Known->second;
  auto IsSmall = [](const Value *V) {
    return is_contained({SharedSpace, ConstantSpace}, spaceOf(V));
  };
  LinearAddress Itself{
      Pointer, IsSmall(Pointer) || IsSmall(Pointer->stripPointerCasts()), {}};
  auto *GEP = dyn_cast<GEPOperator>(Pointer);
  SmallMapVector<Value *, APInt, 4> Variable;
  APInt Fixed(Layout.getIndexTypeSizeInBits(Pointer->getType()), 0);
  if (!GEP || Depth == MaxDepth ||
      !GEP->collectOffset(Layout, Fixed.getBitWidth(), Variable, Fixed))
    return Addresses[Pointer] = Itself;

  LinearAddress Result = read(GEP->getPointerOperand(), Depth + 1);
  Result.Offset.Constant += Fixed.getSExtValue();
  unsigned Needed = Result.IsSmall || Fixed.getBitWidth() == 32 ? 32 : 64;
  for (auto &[Index, Scale] : Variable) {
    unsigned Width = Index->getType()->getIntegerBitWidth();
    if (Width > 64)
      return Addresses[Pointer] = Itself;
    Reading How = Width < Needed ? Reading::Signed
                  : Needed == 32 ? Reading::Low32
                                 : Reading::Low64;
    Result.Offset.add(read(Index, How, 0), Scale.getSExtValue());
  }
  return Addresses[Pointer] =
             Result.Offset.Terms.size() > MaxTerms ? Itself : Result;
}
