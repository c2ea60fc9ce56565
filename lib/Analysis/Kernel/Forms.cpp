//===- Forms.cpp - Expand instructions into polynomials -------------------===//

#include "cudaclang/Analysis/Kernel/Indices.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace cudaclang;

/// Bounds the recursion; what lies deeper is opaque.
static constexpr unsigned MaxDepth = 48;

static unsigned widthOf(const Value *V) {
  return V->getType()->getIntegerBitWidth();
}

/// \p F is the value of \p I in unlimited precision.
Form Indices::fitted(Form F, Instruction &I, bool NoWrap) {
  if (widthOf(&I) == 64) {
    F.Modular |= !NoWrap;
    return F;
  }
  if (NoWrap && !F.Modular)
    return F;
  F.Modular = false;
  return assume(std::move(F), INT32_MIN, INT32_MAX, I.getParent(), &I);
}

Form Indices::form(Value *Integer) {
  Form F = modularForm(Integer);
  if (F.Modular) {
    auto [It, New] = ExactForms.try_emplace(Integer);
    if (New) {
      constexpr int64_t Limit = Polynomial::MaxCoefficient / 2;
      It->second =
          assume(F, -Limit, Limit, cast<Instruction>(Integer)->getParent());
      It->second.Modular = false;
    }
    F = It->second;
  }
  boundCounters();
  return F;
}

Form Indices::modularForm(Value *V) {
  if (const auto *Number = dyn_cast<ConstantInt>(V)) {
    std::optional<int64_t> Value = Number->getValue().trySExtValue();
    return Value ? Polynomial(*Value) : Polynomial::invalid();
  }
  if (std::optional<Coordinate> C = matchCoordinate(V))
    return Polynomial::of(coordinate(*C));
  if (widthOf(V) > 64)
    return Polynomial::invalid();
  if (auto It = Forms.find(V); It != Forms.end())
    return It->second;

  SaveAndRestore Nested(Depth, Depth + 1);
  std::optional<Form> Result;
  auto *I = dyn_cast<Instruction>(V);
  if (I && Depth < MaxDepth && (widthOf(I) == 32 || widthOf(I) == 64))
    Result = expand(*I);
  // A guard at a loop can read a value from outside it, wrapped or not.
  if (Result && Scope && isFixed(V) &&
      (!Result->Needs.empty() || !isFixed(Result->Value)))
    Result.reset();
  if (!Result || !Result->Value.isValid())
    Result = Polynomial::of(opaque(V));
  // The recursion may have come back here through a loop.
  return Forms.try_emplace(V, *Result).first->second;
}

std::optional<Form> Indices::expand(Instruction &I) {
  auto Operand = [&](unsigned N) { return modularForm(I.getOperand(N)); };
  switch (I.getOpcode()) {
  case Instruction::Add:
    return fitted(Operand(0) + Operand(1), I, I.hasNoSignedWrap());
  case Instruction::Sub:
    return fitted(Operand(0) - Operand(1), I, I.hasNoSignedWrap());
  case Instruction::Mul:
    return fitted(Operand(0) * Operand(1), I, I.hasNoSignedWrap());
  case Instruction::Trunc:
    return fitted(Operand(0), I, I.hasNoSignedWrap());
  case Instruction::SExt:
    return Operand(0);
  case Instruction::ZExt:
    if (I.hasNonNeg())
      return Operand(0);
    if (widthOf(I.getOperand(0)) < 32)
      return std::nullopt;
    return assume(Operand(0), 0, std::nullopt, I.getParent(), &I);
  case Instruction::Freeze:
    if (!isGuaranteedNotToBeUndefOrPoison(I.getOperand(0)))
      return std::nullopt;
    return Operand(0);
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::URem:
  case Instruction::SRem:
    if (isFixed(&I))
      return std::nullopt;
    return expandDivision(I, atLeast(1, I.getOperand(1), I),
                          I.getOpcode() == Instruction::URem ||
                              I.getOpcode() == Instruction::SRem);
  case Instruction::PHI:
  case Instruction::Select:
  case Instruction::Call:
    return isFixed(&I) ? std::nullopt : expandChoice(I);
  default:
    return expandBits(I);
  }
}

/// Undoes LLVM's spelling of arithmetic as operations on bits.
std::optional<Form> Indices::expandBits(Instruction &I) {
  Value *X, *Y;
  uint64_t Bits;
  const APInt *Mask;
  if (match(&I, m_DisjointOr(m_Value(X), m_Value(Y))))
    return modularForm(X) + modularForm(Y);
  if (match(&I, m_Not(m_Value(X))))
    return Form(-1) - modularForm(X);
  if (match(&I, m_Shl(m_Value(X), m_ConstantInt(Bits))) && Bits < 31)
    return fitted(modularForm(X) * Form(1 << Bits), I, I.hasNoSignedWrap());

  // Sign and zero extensions of the low half of 64 bits.
  auto LowHalf = [&](int64_t Min) {
    Form F = assume(modularForm(X), Min, INT32_MAX, I.getParent());
    F.Modular = false;
    return F;
  };
  if (widthOf(&I) == 64 &&
      match(&I, m_AShr(m_Shl(m_Value(X), m_SpecificInt(32)),
                       m_ConstantInt(Bits))) &&
      Bits > 16 && Bits <= 32)
    return LowHalf(INT32_MIN) * Form(1 << (32 - Bits));
  bool IsRemainder = match(&I, m_And(m_Value(X), m_LowBitMask(Mask)));
  if (IsRemainder && Mask->countr_one() >= 31)
    return LowHalf(0);

  if (isFixed(&I))
    return std::nullopt;
  if (IsRemainder)
    return expandDivision(I, Form(Mask->getSExtValue() + 1), true);
  if (match(&I, m_Shr(m_Value(X), m_ConstantInt(Bits))) && Bits < 31)
    return expandDivision(I, Form(1 << Bits), false);
  return std::nullopt;
}

/// Quotient and remainder are made together, so that in row * width + column
/// they cancel back to the index that both came from.
std::optional<Form> Indices::expandDivision(Instruction &I, Form Divisor,
                                            bool WantRemainder) {
  if (!isFixed(Divisor.Value))
    return std::nullopt;
  Value *Dividend = I.getOperand(0);
  const auto *Definition = dyn_cast<Instruction>(Dividend);
  if (!Definition)
    return std::nullopt;
  // With no sign bit, the signed and unsigned operations agree. Masks of other
  // values are left to their known bits.
  Form Whole = atLeast(0, Dividend, I);
  if (Whole.Value.mentions([&](Symbol S) {
        const SymbolInfo &Info = info(S);
        return !Info.Fixed && Info.Known.empty() && Info.Cases.empty();
      }))
    return std::nullopt;

  auto [It, New] =
      Divisions.try_emplace({Dividend, Divisor.Value}, Symbols.size());
  Symbol RemainderSymbol = It->second, QuotientSymbol = RemainderSymbol + 1;
  Polynomial Remainder = Polynomial::of(RemainderSymbol);
  Polynomial Quotient = Polynomial::of(QuotientSymbol);
  if (New) {
    // Just above the dividend; of equal ranks, the later symbol is the higher.
    for (Symbol S : {RemainderSymbol, QuotientSymbol}) {
      addSymbol(SymbolInfo::Opaque, Definition);
      Symbols[S].Range.Min = 0;
    }
    Polynomial Slack = Whole.Value - Divisor.Value * Quotient - Remainder;
    Symbols[RemainderSymbol].What = SymbolInfo::Remainder;
    Symbols[RemainderSymbol].Left = Whole.Value;
    Symbols[RemainderSymbol].Known = {Remainder, Divisor.Value - 1 - Remainder};
    Symbols[RemainderSymbol].Range.Max = range(Divisor.Value).Max - 1;
    Symbols[QuotientSymbol].Known = {Slack, -Slack, Quotient};
    Symbols[QuotientSymbol].Range.Max = std::max(range(Whole.Value).Max, 0.0);
  }
  return Whole.derive(WantRemainder ? Remainder : Quotient, Divisor);
}

/// What each iteration adds to the header's \p Phi, an integer or a pointer.
std::optional<Form> Indices::stepOf(PHINode &Phi) {
  const Loop &L = *Loops.getLoopFor(Phi.getParent());
  if (!L.getLoopLatch() || !L.getLoopPredecessor())
    return std::nullopt;
  Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch()), *Step;
  if (auto *GEP = dyn_cast<GEPOperator>(Next);
      GEP && GEP->getPointerOperand() == &Phi &&
      all_of(GEP->indices(), [&](Value *V) { return L.isLoopInvariant(V); }))
    return offsetOf(*GEP);
  if (match(Next, m_c_Add(m_Specific(&Phi), m_Value(Step))) &&
      L.isLoopInvariant(Step))
    return modularForm(Step);
  if (match(Next, m_Sub(m_Specific(&Phi), m_Value(Step))) &&
      L.isLoopInvariant(Step))
    return Form(0) - modularForm(Step);
  return std::nullopt;
}

std::optional<Form> Indices::expandChoice(Instruction &I) {
  decltype(SymbolInfo::Cases) Cases;
  Facts Orders;
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    if (Loops.isLoopHeader(Phi->getParent())) {
      std::optional<Form> Step = stepOf(*Phi);
      if (!Step)
        return std::nullopt;
      const Loop &L = *Loops.getLoopFor(Phi->getParent());
      Form Start =
          modularForm(Phi->getIncomingValueForBlock(L.getLoopPredecessor()));
      auto *Next =
          cast<Instruction>(Phi->getIncomingValueForBlock(L.getLoopLatch()));
      return fitted(Start + *Step * Polynomial::of(counter(L)), I,
                    Next->hasNoSignedWrap());
    }
    // A value that comes round a cycle with no header belongs to another pass
    // through it than the symbols do.
    constexpr unsigned MaxCases = 4;
    if (Phi->getNumIncomingValues() > MaxCases ||
        any_of(Phi->blocks(), [&](const BasicBlock *From) {
          return Ranks.lookup(From->getTerminator()) >= Ranks.lookup(Phi);
        }))
      return std::nullopt;
    for (auto [From, Value] : zip(Phi->blocks(), Phi->incoming_values())) {
      Facts Taken = factsOnEdge(From, Phi->getParent());
      append_range(Taken, factsAt(From));
      Cases.push_back({form(Value), Taken});
    }
  } else if (auto *Select = dyn_cast<SelectInst>(&I)) {
    for (bool Holds : {true, false})
      Cases.push_back({form(Select->getOperand(Holds ? 1 : 2)),
                       factsFrom(Select->getCondition(), Holds)});
  } else if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(&I)) {
    auto Read = [&](Value *V) {
      return Extreme->isSigned() ? form(V) : atLeast(0, V, I);
    };
    Form A = Read(Extreme->getLHS()), B = Read(Extreme->getRHS());
    Form Sign(Extreme->isMin() ? 1 : -1);
    Cases = {{A.derive(A.Value, B), {(B - A) * Sign}},
             {B.derive(B.Value, A), {(A - B) * Sign}}};
    Orders = {Sign};
  } else if (Value *X;
             match(&I, m_Intrinsic<Intrinsic::abs>(m_Value(X), m_One()))) {
    Form Negated = Form(0) - form(X);
    Cases = {{form(X), {form(X)}}, {Negated, {Negated}}};
  } else {
    return std::nullopt;
  }

  Symbol S = opaque(&I);
  for (const Form &Sign : Orders)
    for (const auto &[Value, Taken] : Cases)
      Symbols[S].Known.push_back((Value - Polynomial::of(S)) * Sign);
  Symbols[S].Cases = std::move(Cases);
  return Polynomial::of(S);
}

Form Indices::offsetOf(GEPOperator &GEP) {
  SmallMapVector<Value *, APInt, 4> Scaled;
  APInt Constant(64, 0);
  if (Layout.getIndexTypeSizeInBits(GEP.getType()) != 64 ||
      !GEP.collectOffset(Layout, 64, Scaled, Constant))
    return Polynomial::invalid();
  Form Offset(Constant.getSExtValue());
  for (const auto &[Index, Scale] : Scaled)
    Offset = Offset + modularForm(Index) * Form(Scale.getSExtValue());
  return Offset;
}

std::optional<Address> Indices::address(Value *Pointer) {
  Form Offset;
  for (unsigned Steps = 0; Steps < MaxDepth; ++Steps) {
    if (!Pointer->getType()->isPointerTy() || spaceOf(Pointer) > GlobalSpace)
      break;
    auto *Phi = dyn_cast<PHINode>(Pointer);
    if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(Pointer);
        Cast && Cast->getSrcAddressSpace() <= GlobalSpace) {
      // A global address has the same bits in the generic space.
      Pointer = Cast->getPointerOperand();
    } else if (auto *GEP = dyn_cast<GEPOperator>(Pointer)) {
      Offset = Offset + offsetOf(*GEP);
      Pointer = GEP->getPointerOperand();
    } else if (isFixed(Pointer)) {
      boundCounters();
      if (!Offset.Value.isValid())
        break;
      return Address{Pointer, Offset};
    } else if (Phi && Loops.isLoopHeader(Phi->getParent())) {
      std::optional<Form> Step = stepOf(*Phi);
      if (!Step)
        break;
      const Loop &L = *Loops.getLoopFor(Phi->getParent());
      Offset = Offset + *Step * Polynomial::of(counter(L));
      Pointer = Phi->getIncomingValueForBlock(L.getLoopPredecessor());
    } else {
      break;
    }
  }
  return std::nullopt;
}
