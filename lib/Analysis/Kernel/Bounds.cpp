//===- Bounds.cpp - The extremes of an index, in terms a guard can read ---===//

#include "cudaclang/Analysis/Kernel/Bounds.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace cudaclang;

bool Conditions::require(const Indices &Algebra, const Polynomial &P) {
  Interval Range = Algebra.range(P);
  if (!P.isValid() || Range.Max < 0)
    return false;
  if (Range.Min < 0) {
    int64_t Constant = P.constantTerm();
    int64_t &Least = Slack.try_emplace(P - Constant, Constant).first->second;
    Least = std::min(Least, Constant);
  }
  return true;
}

bool Conditions::implies(const Indices &Algebra, const Polynomial &P) const {
  auto IsNonNegative = [&](Symbol S) {
    auto It = Slack.find(Polynomial::of(S));
    return Algebra.info(S).Range.Min >= 0 ||
           (It != Slack.end() && It->second <= 0);
  };
  return Algebra
             .range(P.filter([&](const Term &T) {
               return T.Factors.empty() || T.Coefficient < 0 ||
                      !all_of(T.Factors, IsNonNegative);
             }))
             .Min >= 0;
}

void Conditions::merge(const Conditions &Other) {
  for (const auto &[Sum, Constant] : Other.Slack) {
    int64_t &Least = Slack.try_emplace(Sum, Constant).first->second;
    Least = std::min(Least, Constant);
  }
  Exact.insert_range(Other.Exact);
}

SmallVector<Polynomial> Conditions::polynomials() const {
  SmallVector<Polynomial> Result;
  for (const auto &[Sum, Constant] : Slack)
    Result.push_back(Sum + Constant);
  return Result;
}

std::optional<Symbol> Bounds::highest(const Polynomial &P) const {
  std::optional<Symbol> Top;
  auto Order = [&](Symbol S) { return std::pair(Algebra.info(S).Rank, S); };
  for (const Term &T : P.terms())
    for (Symbol S : T.Factors)
      if (!Algebra.info(S).Fixed && (!Top || Order(S) > Order(*Top)))
        Top = S;
  return Top;
}

/// Visits the facts that stop \p S from growing (or, if \p Sign is negative,
/// from falling), each with the magnitude of its slope.
void Bounds::forEachLimit(
    Symbol S, int Sign, ArrayRef<Form> Known,
    function_ref<void(const Form &, const Polynomial &)> Visit) const {
  for (const Form &Fact :
       concat<const Form>(Known, ArrayRef<Form>(Algebra.info(S).Known))) {
    if (highest(Fact.Value) != S)
      continue;
    auto Line = Fact.Value.linearIn(S);
    if (Line && Algebra.isFixed(Line->first) &&
        Line->first.leadingSign() == -Sign)
      Visit(Fact, Line->first * -Sign);
  }
}

/// Removes \p S from \p P with the fact that leaves the simplest result.
std::optional<Polynomial> Bounds::cancel(const Polynomial &P, Symbol S,
                                         ArrayRef<Form> Known, Proof &Why) {
  Polynomial Slope = P.linearIn(S)->first;
  int Sign = Slope.leadingSign();
  const Form *Best = nullptr;
  Polynomial BestFactor, BestSum;
  auto Varying = [&](const Polynomial &Sum) {
    return count_if(Sum.terms(), [&](const Term &T) {
      return !Algebra.isFixed(Polynomial(T));
    });
  };
  forEachLimit(S, Sign, Known, [&](const Form &Fact, const Polynomial &Unit) {
    auto [Factor, Rest] = (Slope * Sign).divide(Unit);
    Polynomial Sum = P + Factor * Fact.Value;
    if (!Rest.isZero() || !Sum.isValid())
      return;
    if (!Best || Varying(Sum) < Varying(BestSum) ||
        Algebra.range(Sum - BestSum).Max < 0)
      std::tie(Best, BestFactor, BestSum) = std::tuple(&Fact, Factor, Sum);
  });
  if (!Best || !proveNonNegative(BestFactor, Known, Why))
    return std::nullopt;
  Why.Needs.insert_range(Best->Needs);
  return BestSum;
}

/// Bounds \p P for each value that \p S may choose.
std::optional<Polynomial> Bounds::splitCases(const Polynomial &P, Symbol S,
                                             ArrayRef<Form> Known, Proof &Why) {
  auto [Slope, Rest] = *P.linearIn(S);
  std::optional<Polynomial> Highest;
  for (const auto &[Value, Taken] : Algebra.info(S).Cases) {
    Facts Both = Taken;
    append_range(Both, Known);
    Why.Needs.insert_range(Value.Needs);
    std::optional<Polynomial> Bound =
        eliminate(Slope * Value.Value + Rest, Both, Why);
    if (!Bound)
      return std::nullopt;
    Highest = Highest ? Algebra.maximum(*Highest, *Bound) : *Bound;
  }
  return Highest;
}

/// The loose way: replaces \p S by the most that it can be on its own.
std::optional<Polynomial> Bounds::substituteExtreme(const Polynomial &P,
                                                    Symbol S,
                                                    ArrayRef<Form> Known,
                                                    Proof &Why) {
  auto [Slope, Rest] = *P.linearIn(S);
  int Sign = Slope.leadingSign();
  std::optional<Polynomial> Extreme;
  forEachLimit(S, Sign, Known, [&](const Form &Fact, const Polynomial &Unit) {
    if (Extreme)
      return;
    std::optional<Polynomial> Room =
        eliminate(Fact.Value.linearIn(S)->second, Known, Why);
    if (!Room || !Why.Guard.require(Algebra, Unit - 1))
      return;
    Why.Needs.insert_range(Fact.Needs);
    Extreme = Algebra.quotient(*Room, Unit);
  });
  if (!Extreme) {
    // A footprint taken from the range of an int would overlap everything.
    constexpr double MaxUsefulRange = 1 << 20;
    Interval Range = Algebra.info(S).Range;
    double Limit = Sign > 0 ? Range.Max : -Range.Min;
    if (std::abs(Limit) > MaxUsefulRange)
      return std::nullopt;
    Extreme = int64_t(Limit);
  }
  if (!proveNonNegative(Slope * Sign, Known, Why))
    return std::nullopt;
  return Rest + Slope * Sign * *Extreme;
}

std::optional<Polynomial> Bounds::eliminate(Polynomial P, ArrayRef<Form> Known,
                                            Proof &Why) {
  while (std::optional<Symbol> S = highest(P)) {
    if (Why.Fuel == 0 || !P.linearIn(*S))
      return std::nullopt;
    --Why.Fuel;
    std::optional<Polynomial> Next = cancel(P, *S, Known, Why);
    if (!Next)
      Next = Algebra.info(*S).Cases.empty()
                 ? substituteExtreme(P, *S, Known, Why)
                 : splitCases(P, *S, Known, Why);
    if (!Next)
      return std::nullopt;
    P = std::move(*Next);
  }
  return P.isValid() ? std::optional(P) : std::nullopt;
}

bool Bounds::proveNonNegative(const Polynomial &P, ArrayRef<Form> Known,
                              Proof &Why) {
  if (Algebra.range(P).Min >= 0)
    return true;
  for (const Form &Fact : Known)
    if ((P - Fact.Value).asConstant() >= 0) {
      Why.Needs.insert_range(Fact.Needs);
      return true;
    }
  std::optional<Polynomial> Deficit = eliminate(-P, Known, Why);
  return Deficit && Why.Guard.require(Algebra, -*Deficit);
}

const std::optional<Bounds::Proof> &Bounds::prove(AssumptionID ID) {
  auto [It, New] = Proofs.try_emplace(ID);
  if (!New)
    return It->second;
  const Assumption &Claim = Algebra.assumption(ID);
  const Facts &Known = Algebra.factsAt(Claim.Context);
  Proof Why;
  if ((!Claim.Min || proveNonNegative(Claim.Value - *Claim.Min, Known, Why)) &&
      (!Claim.Max || proveNonNegative(-Claim.Value + *Claim.Max, Known, Why))) {
    if (Claim.Exact)
      Why.Guard.Exact.insert(Claim.Exact);
    It->second = std::move(Why);
  }
  return It->second;
}

bool Bounds::establish(ArrayRef<AssumptionID> Needs, Conditions &Guard) {
  SetVector<AssumptionID> All(from_range, Needs);
  for (size_t Next = 0; Next < All.size(); ++Next) {
    const std::optional<Proof> &Why = prove(All[Next]);
    if (!Why)
      return false;
    All.insert_range(Why->Needs);
  }
  for (AssumptionID ID : All)
    Guard.merge(prove(ID)->Guard);
  return true;
}

std::optional<Polynomial>
Bounds::upper(const Form &F, const BasicBlock *Context, Conditions &Guard) {
  Proof Why;
  Why.Needs.insert_range(F.Needs);
  std::optional<Polynomial> Bound =
      eliminate(F.Value, Algebra.factsAt(Context), Why);
  if (!Bound || !establish(Why.Needs.getArrayRef(), Guard))
    return std::nullopt;
  Guard.merge(Why.Guard);
  return Bound;
}

std::optional<Polynomial>
Bounds::lower(const Form &F, const BasicBlock *Context, Conditions &Guard) {
  std::optional<Polynomial> Bound = upper(F.derive(-F.Value), Context, Guard);
  return Bound ? std::optional(-*Bound) : std::nullopt;
}
