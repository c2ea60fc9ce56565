//===- Polynomial.cpp - Exact integer polynomials in many symbols ---------===//

#include "cudaclang/Analysis/Kernel/Polynomial.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>

using namespace llvm;
using namespace cudaclang;

/// Graded lexicographic order. Multiplication preserves it, which is why
/// division terminates.
static bool precedes(const Monomial &A, const Monomial &B) {
  return A.size() != B.size() ? A.size() < B.size() : A < B;
}

Polynomial Polynomial::invalid() {
  Polynomial Result;
  Result.Valid = false;
  return Result;
}

void Polynomial::add(const Term &T) {
  if (T.Coefficient == 0 || !Valid)
    return;
  auto *Place = partition_point(
      Terms, [&](const Term &Old) { return precedes(Old.Factors, T.Factors); });
  if (Place == Terms.end() || Place->Factors != T.Factors)
    Place = Terms.insert(Place, {T.Factors, 0});
  int64_t &Sum = Place->Coefficient;
  if (AddOverflow(Sum, T.Coefficient, Sum) || Sum > MaxCoefficient ||
      Sum < -MaxCoefficient || T.Factors.size() > MaxDegree ||
      Terms.size() > MaxTerms) {
    Terms.clear();
    Valid = false;
  } else if (Sum == 0) {
    Terms.erase(Place);
  }
}

int64_t Polynomial::constantTerm() const {
  return !Terms.empty() && Terms[0].Factors.empty() ? Terms[0].Coefficient : 0;
}

std::optional<int64_t> Polynomial::asConstant() const {
  if (!Valid || (!Terms.empty() && !Terms.back().Factors.empty()))
    return std::nullopt;
  return constantTerm();
}

int Polynomial::leadingSign() const {
  if (Terms.empty())
    return 0;
  return Terms.back().Coefficient > 0 ? 1 : -1;
}

bool Polynomial::mentions(function_ref<bool(Symbol)> Wanted) const {
  return any_of(Terms,
                [&](const Term &T) { return any_of(T.Factors, Wanted); });
}

bool Polynomial::mentions(Symbol S) const {
  return mentions([&](Symbol Other) { return Other == S; });
}

Polynomial Polynomial::filter(function_ref<bool(const Term &)> Keep) const {
  Polynomial Result = *this;
  erase_if(Result.Terms, [&](const Term &T) { return !Keep(T); });
  return Result;
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  if (!Other.Valid)
    return Other;
  Polynomial Sum = *this;
  for (const Term &T : Other.Terms)
    Sum.add(T);
  return Sum;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  if (!Valid || !Other.Valid)
    return invalid();
  Polynomial Product;
  for (const Term &A : Terms)
    for (const Term &B : Other.Terms) {
      Term T;
      if (MulOverflow(A.Coefficient, B.Coefficient, T.Coefficient))
        return invalid();
      std::merge(A.Factors.begin(), A.Factors.end(), B.Factors.begin(),
                 B.Factors.end(), std::back_inserter(T.Factors));
      Product.add(T);
    }
  return Product;
}

bool Polynomial::operator<(const Polynomial &Other) const {
  return std::lexicographical_compare(
      Terms.begin(), Terms.end(), Other.Terms.begin(), Other.Terms.end(),
      [](const Term &A, const Term &B) {
        return std::tie(A.Factors, A.Coefficient) <
               std::tie(B.Factors, B.Coefficient);
      });
}

std::pair<Polynomial, Polynomial>
Polynomial::divide(const Polynomial &Divisor) const {
  if (Divisor.Terms.empty())
    return {invalid(), invalid()};
  const Term &Lead = Divisor.Terms.back();
  Polynomial Quotient, Rest, Left = *this;
  while (!Left.Terms.empty()) {
    Term Top = Left.Terms.back();
    if (Top.Coefficient % Lead.Coefficient != 0 ||
        !std::includes(Top.Factors.begin(), Top.Factors.end(),
                       Lead.Factors.begin(), Lead.Factors.end())) {
      Rest.add(Left.Terms.pop_back_val());
      continue;
    }
    Term Ratio{{}, Top.Coefficient / Lead.Coefficient};
    std::set_difference(Top.Factors.begin(), Top.Factors.end(),
                        Lead.Factors.begin(), Lead.Factors.end(),
                        std::back_inserter(Ratio.Factors));
    Quotient.add(Ratio);
    Left = Left - Polynomial(Ratio) * Divisor;
  }
  if (!Left.Valid || !Quotient.Valid || !Rest.Valid)
    return {invalid(), invalid()};
  return {Quotient, Rest};
}

std::optional<std::pair<Polynomial, Polynomial>>
Polynomial::linearIn(Symbol S) const {
  if (!Valid)
    return std::nullopt;
  Polynomial Slope, Rest;
  for (Term T : Terms) {
    auto Power = count(T.Factors, S);
    if (Power > 1)
      return std::nullopt;
    erase(T.Factors, S);
    (Power ? Slope : Rest).add(T);
  }
  return std::pair(Slope, Rest);
}
