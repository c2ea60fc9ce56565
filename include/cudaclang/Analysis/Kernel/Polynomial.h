//===- Polynomial.h - Exact integer polynomials in many symbols -----------===//
//
// Indices such as (y + dy) * width + x multiply run-time values, so the linear
// forms that suffice for constant strides do not describe them. Unlike
// ScalarEvolution's expressions, these are always fully expanded and never
// wrap, so equal values have equal terms and differences cancel.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_ANALYSIS_KERNEL_POLYNOMIAL_H
#define CUDACLANG_ANALYSIS_KERNEL_POLYNOMIAL_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <optional>
#include <utility>

namespace cudaclang {

using Symbol = unsigned;
/// A product of symbols, in ascending order; empty for the number one.
using Monomial = llvm::SmallVector<Symbol, 4>;

struct Term {
  Monomial Factors;
  int64_t Coefficient;

  bool operator==(const Term &Other) const {
    return Coefficient == Other.Coefficient && Factors == Other.Factors;
  }
};

/// A result that is too large to represent is invalid, and so is everything
/// computed from it.
class Polynomial {
public:
  static constexpr unsigned MaxTerms = 32;
  static constexpr unsigned MaxDegree = 6;
  static constexpr int64_t MaxCoefficient = int64_t(1) << 50;

  Polynomial(int64_t Constant = 0) { add({{}, Constant}); }
  explicit Polynomial(const Term &T) { add(T); }
  static Polynomial of(Symbol S) { return Polynomial(Term{{S}, 1}); }
  static Polynomial invalid();

  bool isValid() const { return Valid; }
  bool isZero() const { return Valid && Terms.empty(); }
  /// In ascending order of degree, none with a zero coefficient.
  llvm::ArrayRef<Term> terms() const { return Terms; }

  int64_t constantTerm() const;
  std::optional<int64_t> asConstant() const;
  /// The sign of the term of highest degree, which large sizes give the whole.
  int leadingSign() const;
  bool mentions(llvm::function_ref<bool(Symbol)> Wanted) const;
  bool mentions(Symbol S) const;
  /// The sum of the terms that \p Keep accepts.
  Polynomial filter(llvm::function_ref<bool(const Term &)> Keep) const;

  /// Returns Quotient and Rest with *this == Quotient * Divisor + Rest, where
  /// the divisor's leading term divides no term of Rest.
  std::pair<Polynomial, Polynomial> divide(const Polynomial &Divisor) const;
  /// Returns Slope and Rest with *this == Slope * S + Rest, if it is linear.
  std::optional<std::pair<Polynomial, Polynomial>> linearIn(Symbol S) const;

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator*(const Polynomial &Other) const;
  Polynomial operator-(const Polynomial &Other) const { return *this + -Other; }
  Polynomial operator-() const { return *this * -1; }
  bool operator==(const Polynomial &Other) const {
    return Valid && Other.Valid && Terms == Other.Terms;
  }
  bool operator!=(const Polynomial &Other) const { return !(*this == Other); }
  /// An arbitrary but repeatable order.
  bool operator<(const Polynomial &Other) const;

private:
  void add(const Term &T);

  llvm::SmallVector<Term, 2> Terms;
  bool Valid = true;
};

} // namespace cudaclang

#endif // CUDACLANG_ANALYSIS_KERNEL_POLYNOMIAL_H
