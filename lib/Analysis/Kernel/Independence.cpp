//===- Independence.cpp - Prove that threads keep to their own bytes ------===//

#include "cudaclang/Analysis/Kernel/Independence.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ConstraintSystem.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;
using namespace cudaclang;

namespace {

/// Linear constraints on two executions, each with its own copy of the varying
/// symbols. A product counts as one more unknown.
class TwoThreads {
public:
  explicit TwoThreads(const Indices &Algebra) : Algebra(Algebra) {}

  /// Records First + Second >= 0, each over its own thread's symbols.
  void add(const Polynomial &First, const Polynomial &Second) {
    Rows.push_back({First, Second});
  }
  /// Whether the constraints force each of \p Wanted to be the same in both.
  /// Agreement on \p Others is looked for on the way.
  bool agreeOn(ArrayRef<Symbol> Wanted, ArrayRef<Symbol> Others);

private:
  bool isSatisfiable() const;
  bool mayDiffer(Symbol S);

  const Indices &Algebra;
  SmallVector<std::array<Polynomial, 2>> Rows;
  DenseSet<Symbol> Agreed;
};

} // namespace

bool TwoThreads::isSatisfiable() const {
  std::map<std::pair<Monomial, bool>, unsigned> Columns{{{{}, false}, 0}};
  SmallVector<SmallVector<int64_t, 8>> Matrix;
  for (const auto &Row : Rows) {
    if (!Row[0].isValid() || !Row[1].isValid())
      continue;
    auto &Entries = Matrix.emplace_back();
    for (bool Second : {false, true})
      for (const Term &T : Row[Second].terms()) {
        bool Own = Second && any_of(T.Factors, [&](Symbol S) {
                     return !Algebra.info(S).Fixed && !Agreed.contains(S);
                   });
        unsigned Column =
            Columns.try_emplace({T.Factors, Own}, Columns.size()).first->second;
        Entries.resize(Columns.size());
        // The solver's rows read "the other columns sum to at most column 0".
        Entries[Column] += Column ? -T.Coefficient : T.Coefficient;
      }
  }
  ConstraintSystem System;
  for (auto &Entries : Matrix) {
    Entries.resize(Columns.size());
    if (!System.addVariableRow(Entries) && Entries[0] < 0)
      return false;
  }
  return System.size() == 0 || System.mayHaveSolution();
}

bool TwoThreads::mayDiffer(Symbol S) {
  return any_of(std::array{1, -1}, [&](int Sign) {
    add(Polynomial::of(S) * Sign - 1, Polynomial::of(S) * -Sign);
    bool Possible = isSatisfiable();
    Rows.pop_back();
    return Possible;
  });
}

bool TwoThreads::agreeOn(ArrayRef<Symbol> Wanted, ArrayRef<Symbol> Others) {
  auto Settle = [&](ArrayRef<Symbol> Symbols) {
    for (Symbol S : Symbols)
      if (!Agreed.contains(S) && !mayDiffer(S))
        Agreed.insert(S);
  };
  // Each agreement merges products, which may settle more.
  while (true) {
    size_t Before = Agreed.size();
    Settle(Wanted);
    if (all_of(Wanted, [&](Symbol S) { return Agreed.contains(S); }))
      return true;
    Settle(Others);
    if (Agreed.size() == Before)
      return false;
  }
}

/// The strides of the varying parts of two offsets, largest first. The order is
/// a guess, which the guard's checks confirm or not.
static SmallVector<Polynomial> placesOf(ArrayRef<Polynomial> Offsets,
                                        const Indices &Algebra) {
  SmallVector<std::pair<Monomial, Polynomial>> Strides;
  for (const Polynomial &Offset : Offsets) {
    std::map<Monomial, Polynomial> ByIndex;
    for (const Term &T : Offset.terms()) {
      Monomial Index;
      Term Stride{{}, T.Coefficient};
      for (Symbol S : T.Factors)
        (Algebra.info(S).Fixed ? Stride.Factors : Index).push_back(S);
      if (!Index.empty())
        ByIndex[Index] = ByIndex[Index] + Polynomial(Stride);
    }
    for (const auto &[Index, Stride] : ByIndex)
      Strides.push_back({Index, Stride * Stride.leadingSign()});
  }

  auto Magnitude = [](const std::pair<Monomial, Polynomial> &Entry) {
    const Term &Lead = Entry.second.terms().back();
    auto Sizes = count_if(Lead.Factors,
                          [](Symbol S) { return !Indices::asCoordinate(S); });
    std::optional<Coordinate> Index = Indices::asCoordinate(Entry.first[0]);
    return std::tuple(Sizes, Lead.Coefficient, Lead.Factors.size(),
                      Entry.second.terms().size(), Index ? Index->Axis : 0);
  };
  stable_sort(Strides, [&](const auto &A, const auto &B) {
    return Magnitude(A) < Magnitude(B);
  });

  // The stride n + 1 of a diagonal is a row and a column, not a place.
  SmallVector<Polynomial> Places;
  for (const auto &[Index, Stride] : Strides) {
    const Term &Lead = Stride.terms().back();
    if (none_of(Places, [&](const Polynomial &Place) {
          const Term &Other = Place.terms().back();
          return Lead.Factors == Other.Factors &&
                 Lead.Coefficient < 2 * Other.Coefficient;
        }))
      Places.insert(Places.begin(), Stride);
  }
  return Places;
}

/// Takes the digit for \p Place out of \p Offset, leaving as little as it can.
static Polynomial takeDigit(Polynomial &Offset, const Polynomial &Place) {
  Polynomial Digit = Offset.divide(Place).first;
  if (std::optional<int64_t> Size = Place.asConstant()) {
    Digit = 0;
    for (const Term &T : Offset.terms()) {
      int64_t Nearest = (2 * std::abs(T.Coefficient) + *Size - 1) / (2 * *Size);
      Digit = Digit + Polynomial(Term{T.Factors,
                                      T.Coefficient < 0 ? -Nearest : Nearest});
    }
  }
  Offset = Offset - Digit * Place;
  return Digit;
}

bool cudaclang::meetOnlyWithinThread(const Access &Store, const Access &Other,
                                     ArrayRef<Coordinate> Identity,
                                     Bounds &Limits, Conditions &Guard) {
  Indices &Algebra = Limits.algebra();
  const Access *Accesses[] = {&Store, &Other};
  Polynomial Origin = Store.Where->Offset.Value.filter(
      [&](const Term &T) { return Algebra.isFixed(Polynomial(T)); });
  Polynomial Offsets[] = {Store.Where->Offset.Value - Origin,
                          Other.Where->Offset.Value - Origin};
  Conditions Needed;
  if (!Limits.establish(Store.Where->Offset.Needs, Needed) ||
      !Limits.establish(Other.Where->Offset.Needs, Needed))
    return false;

  SetVector<Symbol> Varying[2];
  auto Collect = [&](const Polynomial &P, unsigned Side) {
    for (const Term &T : P.terms())
      for (Symbol S : T.Factors)
        if (!Algebra.info(S).Fixed)
          Varying[Side].insert(S);
  };
  for (unsigned Side : {0, 1})
    Collect(Offsets[Side], Side);

  TwoThreads System(Algebra);
  for (const Polynomial &Place : placesOf(Offsets, Algebra)) {
    Polynomial First = takeDigit(Offsets[0], Place);
    Polynomial Second = takeDigit(Offsets[1], Place);
    for (unsigned Side : {0, 1}) {
      const Access &A = *Accesses[Side], &B = *Accesses[!Side];
      auto Top = Limits.upper(Offsets[Side], A.Inst->getParent(), Needed);
      auto Bottom = Limits.lower(Offsets[!Side], B.Inst->getParent(), Needed);
      if (!Top || !Bottom ||
          !Needed.require(Algebra, Place - (*Top - *Bottom + A.Size)))
        return false;
    }
    if (!Needed.require(Algebra, Place - 1))
      return false;
    System.add(First, -Second);
    System.add(-First, Second);
  }
  System.add(Offsets[0] + Store.Size - 1, -Offsets[1]);
  System.add(-Offsets[0], Offsets[1] + Other.Size - 1);

  auto Wanted = map_to_vector(Identity, Indices::coordinate);
  auto AddFact = [&](const Form &Fact, unsigned Side) {
    if (!Limits.establish(Fact.Needs, Needed))
      return;
    System.add(Side ? 0 : Fact.Value, Side ? Fact.Value : 0);
    Collect(Fact.Value, Side);
  };
  // Facts cost the guard something, so try without them first.
  if (!System.agreeOn(Wanted, {})) {
    constexpr size_t MaxSymbols = 12;
    for (unsigned Side : {0, 1}) {
      Varying[Side].insert_range(Wanted);
      for (size_t Next = 0; Next < Varying[Side].size(); ++Next) {
        if (Next == MaxSymbols)
          return false;
        for (const Form &Fact : Algebra.info(Varying[Side][Next]).Known)
          AddFact(Fact, Side);
      }
      for (const Form &Fact :
           Algebra.factsAt(Accesses[Side]->Inst->getParent()))
        if (!Fact.Value.mentions([&](Symbol S) {
              return !Algebra.info(S).Fixed && !Varying[Side].contains(S);
            }))
          AddFact(Fact, Side);
    }
    if (!System.agreeOn(Wanted, Varying[0].getArrayRef()))
      return false;
  }
  Guard.merge(Needed);
  return true;
}
