//===- Indices.cpp - Symbols, and the facts that branches give ------------===//

#include "cudaclang/Analysis/Kernel/Indices.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include <algorithm>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace cudaclang;

Form Form::derive(Polynomial NewValue, const Form &Other) const {
  Form Result(std::move(NewValue));
  std::set_union(Needs.begin(), Needs.end(), Other.Needs.begin(),
                 Other.Needs.end(), std::back_inserter(Result.Needs));
  Result.Modular = Modular || Other.Modular;
  return Result;
}

Indices::Indices(Function &F, const LoopInfo &Loops,
                 const DominatorTree &Dominators, const Loop *Scope)
    : Layout(F.getDataLayout()), Loops(Loops), Dominators(Dominators),
      Scope(Scope) {
  for (Symbol S = 0; S < Coordinate::NumKinds * NumAxes; ++S) {
    Coordinate C = *asCoordinate(S);
    SymbolInfo &Info = Symbols[addSymbol(SymbolInfo::Geometry, nullptr)];
    Info.Fixed = Scope || !C.isIndex();
    Info.Where = C.isIndex() ? Availability::Nowhere : Availability::Host;
    // A bound on blockIdx * blockDim + threadIdx is solved for threadIdx.
    Info.Rank = C.What == Coordinate::BlockIndex ? C.Axis : NumAxes + S;
    double Limit = INT32_MAX;
    if (C.What == Coordinate::ThreadIndex || C.What == Coordinate::BlockSize)
      Limit = 1024;
    else if (C.Axis > 0 && (C.What == Coordinate::BlockIndex ||
                            C.What == Coordinate::GridSize))
      Limit = UINT16_MAX;
    Info.Range = C.isIndex() ? Interval{0, Limit - 1} : Interval{1, Limit};
    if (C.isIndex()) {
      auto Size = Coordinate::Kind(C.What + Coordinate::BlockSize);
      Polynomial Index = Polynomial::of(S);
      Info.Known = {Index,
                    Polynomial::of(coordinate({Size, C.Axis})) - 1 - Index};
    }
  }
  // Each instruction leaves room below its rank for one more symbol.
  unsigned Rank = 2 * Symbols.size();
  auto Number = [&](const BasicBlock *Block) {
    for (const Instruction &I : *Block)
      Ranks[&I] = Rank += 2;
  };
  if (Scope)
    for_each(Scope->blocks(), Number);
  else
    for_each(ReversePostOrderTraversal<Function *>(&F), Number);
}

std::optional<Coordinate> Indices::asCoordinate(Symbol S) {
  if (S >= Coordinate::NumKinds * NumAxes)
    return std::nullopt;
  return Coordinate{Coordinate::Kind(S / NumAxes), S % NumAxes};
}

bool Indices::isFixed(const Value *V) {
  return Scope ? Scope->isLoopInvariant(V) : Launch.isUniform(V);
}

bool Indices::isFixed(const Polynomial &P) const {
  return P.isValid() && !P.mentions([&](Symbol S) { return !info(S).Fixed; });
}

Availability Indices::availability(const Polynomial &P) const {
  Availability Result = Availability::Host;
  for (const Term &T : P.terms())
    for (Symbol S : T.Factors)
      Result = std::max(Result, info(S).Where);
  return Result;
}

Interval Indices::range(const Polynomial &P) const {
  if (!P.isValid())
    return {};
  // Below this, doubles add a polynomial's terms without rounding.
  constexpr double Exact = 0x1p47;
  Interval Sum{0, 0};
  for (const Term &T : P.terms()) {
    Interval Product{double(T.Coefficient), double(T.Coefficient)};
    for (Symbol S : T.Factors) {
      auto Times = [](double A, double B) { return A && B ? A * B : 0; };
      const Interval &By = info(S).Range;
      auto [Min, Max] =
          std::minmax({Times(Product.Min, By.Min), Times(Product.Min, By.Max),
                       Times(Product.Max, By.Min), Times(Product.Max, By.Max)});
      Product = {Min, Max};
    }
    Sum.Min += Product.Min < -Exact ? -Interval::Infinity
                                    : std::min(Product.Min, Exact);
    Sum.Max += Product.Max > Exact ? Interval::Infinity
                                   : std::max(Product.Max, -Exact);
  }
  return Sum;
}

Polynomial Indices::laneStep(Symbol S, unsigned Axis) const {
  auto IsLane = [Axis](Coordinate C) {
    return C.Axis == Axis && (C.What == Coordinate::ThreadIndex ||
                              C.What == Coordinate::GlobalIndex);
  };
  if (std::optional<Coordinate> C = asCoordinate(S))
    return IsLane(*C) ? 1 : 0;
  auto [It, New] = LaneSteps.try_emplace({S, Axis});
  Polynomial &Step = It->second;
  const SymbolInfo &Info = info(S);
  if (New && Info.What == SymbolInfo::Remainder)
    return Step = laneStep(Info.Left, Axis);
  if (!New || !Info.Source || !dependsOn(Info.Source, IsLane))
    return Step;
  for (const auto &[Value, Taken] : Info.Cases)
    if (Polynomial Own = laneStep(Value.Value, Axis); !Own.isZero())
      return Step = Own;
  return Step = Polynomial::invalid();
}

Polynomial Indices::laneStep(const Polynomial &P, unsigned Axis) const {
  Polynomial Sum = P * 0;
  for (const Term &T : P.terms())
    for (auto [Position, S] : enumerate(T.Factors)) {
      Term Others = T;
      Others.Factors.erase(Others.Factors.begin() + Position);
      Sum = Sum + Polynomial(Others) * laneStep(S, Axis);
    }
  return Sum;
}

double Indices::typicalValue(const Polynomial &P) const {
  constexpr double TypicalSize = 64;
  auto ValueOf = [&](Symbol S) {
    const SymbolInfo &Info = info(S);
    if (Info.What < SymbolInfo::Minimum)
      return TypicalSize;
    double Left = typicalValue(Info.Left), Right = typicalValue(Info.Right);
    if (Info.What == SymbolInfo::Quotient)
      return Left / std::max(Right, 1.0);
    return Info.What == SymbolInfo::Minimum ? std::min(Left, Right)
                                            : std::max(Left, Right);
  };
  double Sum = 0;
  for (const Term &T : P.terms()) {
    double Product = T.Coefficient;
    for (Symbol S : T.Factors)
      Product *= ValueOf(S);
    Sum += Product;
  }
  return Sum;
}

std::string Indices::print(const Polynomial &P) const {
  static constexpr StringLiteral Names[] = {"threadIdx", "blockIdx", "index",
                                            "blockDim",  "gridDim",  "threads"};
  auto NameOf = [&](Symbol S) -> std::string {
    const SymbolInfo &Info = info(S);
    if (std::optional<Coordinate> C = asCoordinate(S))
      return (Names[C->What] + "." + Twine("xyz"[C->Axis])).str();
    if (Info.Source)
      return sourceName(Info.Source);
    std::string Left = print(Info.Left), Right = print(Info.Right);
    if (Info.What == SymbolInfo::Quotient)
      return "(" + Left + ")/(" + Right + ")";
    return (Info.What == SymbolInfo::Minimum ? "min(" : "max(") + Left + ", " +
           Right + ")";
  };
  std::string Text;
  for (const Term &T : reverse(P.terms())) {
    if (T.Coefficient < 0 || !Text.empty())
      Text += Text.empty() ? "-" : T.Coefficient < 0 ? " - " : " + ";
    SmallVector<std::string> Factors;
    if (std::abs(T.Coefficient) != 1 || T.Factors.empty())
      Factors.push_back(itostr(std::abs(T.Coefficient)));
    append_range(Factors, map_range(T.Factors, NameOf));
    Text += join(Factors, "*");
  }
  return Text.empty() ? "0" : Text;
}

Symbol Indices::addSymbol(SymbolInfo::Kind What, const Instruction *Place) {
  SymbolInfo &Info = Symbols.emplace_back();
  Info.What = What;
  Info.Rank = Ranks.lookup(Place);
  return Symbols.size() - 1;
}

Symbol Indices::opaque(Value *V) {
  Symbol S = addSymbol(SymbolInfo::Opaque, dyn_cast<Instruction>(V));
  SymbolInfo &Info = Symbols[S];
  Info.Source = V;
  Info.Fixed = isFixed(V);
  Info.Where = Launch.availability(V);
  ConstantRange Range = computeConstantRangeIncludingKnownBits(
      V, /*ForSigned=*/true, SimplifyQuery(Layout));
  Info.Range = {Range.getSignedMin().signedRoundToDouble(),
                Range.getSignedMax().signedRoundToDouble()};
  return S;
}

Polynomial Indices::derived(SymbolInfo::Kind What, const Polynomial &A,
                            const Polynomial &B, Interval Range) {
  if (!A.isValid() || !B.isValid())
    return Polynomial::invalid();
  auto [It, New] = Derived.try_emplace({What, A, B}, Symbols.size());
  if (New) {
    SymbolInfo &Info = Symbols[addSymbol(What, nullptr)];
    Info.Fixed = true;
    Info.Where = std::max(availability(A), availability(B));
    Info.Range = Range;
    Info.Left = A;
    Info.Right = B;
  }
  return Polynomial::of(It->second);
}

Polynomial Indices::minimum(const Polynomial &A, const Polynomial &B) {
  Interval Gap = range(A - B), OfA = range(A), OfB = range(B);
  if (Gap.Max <= 0 || Gap.Min >= 0)
    return Gap.Max <= 0 ? A : B;
  return derived(SymbolInfo::Minimum, A, B,
                 {std::min(OfA.Min, OfB.Min), std::min(OfA.Max, OfB.Max)});
}

Polynomial Indices::maximum(const Polynomial &A, const Polynomial &B) {
  Interval Gap = range(A - B), OfA = range(A), OfB = range(B);
  if (Gap.Max <= 0 || Gap.Min >= 0)
    return Gap.Min >= 0 ? A : B;
  return derived(SymbolInfo::Maximum, A, B,
                 {std::max(OfA.Min, OfB.Min), std::max(OfA.Max, OfB.Max)});
}

Polynomial Indices::quotient(const Polynomial &A, const Polynomial &B) {
  auto [Whole, Rest] = A.divide(B);
  if (Rest.isZero())
    return Whole;
  if (Rest.asConstant() && B.asConstant() > 0)
    return Whole + divideFloorSigned(Rest.constantTerm(), B.constantTerm());
  Interval OfA = range(A);
  return derived(SymbolInfo::Quotient, A, B,
                 {std::min(OfA.Min, 0.0), std::max(OfA.Max, 0.0)});
}

Form Indices::assume(Form F, std::optional<int64_t> Min,
                     std::optional<int64_t> Max, const BasicBlock *Context,
                     Instruction *Exact) {
  Interval Range = range(F.Value);
  if (Min && Range.Min >= double(*Min))
    Min.reset();
  if (Max && Range.Max <= double(*Max))
    Max.reset();
  if (Min || Max) {
    F.Needs.push_back(Assumptions.size());
    Assumptions.push_back({F.Value, Min, Max, Context, Exact});
  }
  return F;
}

Form Indices::atLeast(int64_t Min, Value *V, const Instruction &User) {
  return assume(form(V), Min, std::nullopt, User.getParent());
}

static bool testsTwoValues(const ICmpInst &Compare) {
  const auto *Or = dyn_cast<PossiblyDisjointInst>(Compare.getOperand(0));
  return Or && !Or->isDisjoint();
}

Facts Indices::factsFrom(ICmpInst &Compare, bool Holds) {
  Value *Low = Compare.getOperand(0), *High = Compare.getOperand(1);
  if (!Low->getType()->isIntegerTy() ||
      !is_contained({32u, 64u}, Low->getType()->getIntegerBitWidth()))
    return {};
  CmpInst::Predicate Relation =
      Holds ? Compare.getPredicate() : Compare.getInversePredicate();
  if (ICmpInst::isEquality(Relation)) {
    Form Gap = form(High) - form(Low);
    if (Relation == CmpInst::ICMP_EQ)
      return {Gap, Form(0) - Gap};
    // "i != 0" is how LLVM writes "i > 0" of something unsigned.
    if (match(High, m_Zero()))
      return {atLeast(0, Low, Compare) - Form(1)};
    return {};
  }
  // LLVM tests two signs at once, or two numbers against one power of two.
  if (testsTwoValues(Compare)) {
    Value *A = cast<User>(Low)->getOperand(0),
          *B = cast<User>(Low)->getOperand(1);
    if ((Relation == CmpInst::ICMP_SGT && match(High, m_AllOnes())) ||
        (Relation == CmpInst::ICMP_SGE && match(High, m_Zero())))
      return {form(A), form(B)};
    const APInt *Bound;
    if ((Relation == CmpInst::ICMP_ULT && match(High, m_Power2(Bound)) &&
         !Bound->isNegative()) ||
        (Relation == CmpInst::ICMP_ULE && match(High, m_LowBitMask(Bound)) &&
         !Bound->isNegative())) {
      Form Most = form(High) - Form(Relation == CmpInst::ICMP_ULT);
      return {Most - form(A), form(A), Most - form(B), form(B)};
    }
  }
  if (ICmpInst::isGT(Relation) || ICmpInst::isGE(Relation))
    std::swap(Low, High);
  Form Strict(CmpInst::isStrictPredicate(Relation) ? 1 : 0);
  if (CmpInst::isSigned(Relation) || Compare.hasSameSign())
    return {form(High) - form(Low) - Strict};
  // Whatever is below a number that has no sign bit has none either.
  Form Limit = atLeast(0, High, Compare), Value = form(Low);
  return {Limit - Value - Strict, Value.derive(Value.Value, Limit)};
}

Facts Indices::factsFrom(Value *Condition, bool Holds) {
  constexpr unsigned MaxParts = 32;
  Facts Result;
  SmallVector<std::pair<Value *, bool>> Parts{{Condition, Holds}};
  for (unsigned Next = 0; Next < Parts.size() && Next < MaxParts; ++Next) {
    auto [Part, True] = Parts[Next];
    Value *A, *B;
    if (True ? match(Part, m_LogicalAnd(m_Value(A), m_Value(B)))
             : match(Part, m_LogicalOr(m_Value(A), m_Value(B))))
      Parts.append({{A, True}, {B, True}});
    else if (match(Part, m_Not(m_Value(A))))
      Parts.push_back({A, !True});
    else if (auto *Compare = dyn_cast<ICmpInst>(Part))
      append_range(Result, factsFrom(*Compare, True));
  }

  return Result;
}

Facts Indices::factsOnEdge(const BasicBlock *From, const BasicBlock *To) {
  const auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
  if (!Branch || From->getUniqueSuccessor())
    return {};
  return factsFrom(Branch->getCondition(), Branch->getSuccessor(0) == To);
}

const Facts &Indices::factsAt(const BasicBlock *Block) {
  auto [It, New] = BlockFacts.try_emplace(Block);
  if (!New)
    return It->second;
  // Fewer facts are never wrong, so the search may stop anywhere.
  constexpr unsigned MaxBlocks = 64;
  Facts Found;
  const DomTreeNode *Node = Dominators.getNode(Block);
  for (unsigned Steps = 0; Node && Steps < MaxBlocks;
       Node = Node->getIDom(), ++Steps) {
    const BasicBlock *Here = Node->getBlock();
    if (Scope && (Here == Scope->getHeader() || !Scope->contains(Here)))
      break;
    const BasicBlock *From = Loops.isLoopHeader(Here)
                                 ? Loops.getLoopFor(Here)->getLoopPredecessor()
                                 : Here->getUniquePredecessor();
    if (From)
      append_range(Found, factsOnEdge(From, Here));
  }
  return It->second = std::move(Found);
}

Symbol Indices::counter(const Loop &L) {
  if (auto It = Counters.find(&L); It != Counters.end())
    return It->second;
  Symbol S = addSymbol(SymbolInfo::Counter, &L.getHeader()->front());
  --Symbols[S].Rank;
  Symbols[S].Range.Min = 0;
  Symbols[S].Known = {Polynomial::of(S)};
  Counters[&L] = S;
  Unbounded.push_back(&L);
  boundCounters();
  return S;
}

std::optional<Form> Indices::continuation(const Loop &L) {
  const BasicBlock *Latch = L.getLoopLatch();
  const auto *Branch =
      Latch ? dyn_cast<BranchInst>(Latch->getTerminator()) : nullptr;
  if (!Branch || !L.isLoopExiting(Latch) || !L.getLoopPredecessor())
    return std::nullopt;
  auto *Compare = dyn_cast<ICmpInst>(Branch->getCondition());
  if (!Compare || !Compare->getOperand(0)->getType()->isIntegerTy())
    return std::nullopt;

  bool Stays = Branch->getSuccessor(0) == L.getHeader();
  Symbol Count = counter(L);
  Form Result;
  if (Compare->isEquality()) {
    // A gap that shrinks by one cannot jump over zero.
    Form Gap = form(Compare->getOperand(1)) - form(Compare->getOperand(0));
    auto Line = Gap.Value.linearIn(Count);
    if (Stays != (Compare->getPredicate() == CmpInst::ICMP_NE) || !Line ||
        (Line->first != 1 && Line->first != -1))
      return std::nullopt;
    Result = Gap.derive(Gap.Value * -Line->first - 1);
  } else {
    Facts Staying = factsFrom(*Compare, Stays);
    if (Staying.empty() || testsTwoValues(*Compare))
      return std::nullopt;
    // An unsigned comparison equals the signed one only if neither side is
    // negative, which is what its second fact says.
    Result = Staying.front();
    if (Staying.size() > 1)
      Result = Result.derive(Result.Value,
                             assume(Staying[1], 0, std::nullopt, Latch));
  }

  auto Line = Result.Value.linearIn(Count);
  if (!Line || Line->first.leadingSign() >= 0 ||
      Result.Value.mentions([&](Symbol S) {
        return !info(S).Fixed && info(S).Rank > info(Count).Rank;
      }))
    return std::nullopt;
  // The first iteration ran unasked: it must be one that would have been let
  // in.
  Form Entered = assume(Result.derive(Line->second - Line->first), 0,
                        std::nullopt, L.getHeader());
  return Entered.derive(Result.Value);
}

// The fact says that the previous iteration went on, and it may need
// assumptions that are in turn proved from it. That is an induction over the
// iterations: those assumptions are needed only of earlier ones.
void Indices::boundCounters() {
  while (Depth == 0 && !Unbounded.empty()) {
    const Loop &L = *Unbounded.pop_back_val();
    std::optional<Form> GoesOn = continuation(L);
    if (!GoesOn)
      continue;
    Symbol Count = Counters[&L];
    Polynomial Step = GoesOn->Value.linearIn(Count)->first;
    Symbols[Count].Known.push_back(GoesOn->derive(GoesOn->Value - Step));
  }
}
