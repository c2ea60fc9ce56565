//===- Indices.h - A kernel's integers and addresses as polynomials -------===//
//
// Terms:
//   scope       the whole launch, or one thread's run of one loop.
//   fixed       having one value throughout the scope, which a guard can read.
//   form        a polynomial equal to the signed value of an IR integer,
//               provided that the assumptions it needs hold.
//   assumption  "this polynomial lies in this range", as when arithmetic
//               without the nsw flag does not wrap. Bounds.h discharges them.
//   fact        a form known not to be negative.
//
// What cannot be expanded becomes a symbol. Symbols are ranked in program
// order, and the facts that define one mention only symbols of lower rank.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_ANALYSIS_KERNEL_INDICES_H
#define CUDACLANG_ANALYSIS_KERNEL_INDICES_H

#include "cudaclang/Analysis/Kernel/Geometry.h"
#include "cudaclang/Analysis/Kernel/Polynomial.h"
#include "llvm/ADT/DenseMap.h"
#include <deque>
#include <limits>
#include <map>

namespace llvm {
class BasicBlock;
class DominatorTree;
class Function;
class GEPOperator;
class ICmpInst;
class Instruction;
class Loop;
class LoopInfo;
class PHINode;
} // namespace llvm

namespace cudaclang {

using AssumptionID = unsigned;
/// A set, in ascending order.
using AssumptionSet = llvm::SmallVector<AssumptionID, 4>;

struct Form {
  Polynomial Value;
  AssumptionSet Needs;
  /// It is only equal modulo 2^64, which is all that an address requires.
  bool Modular = false;

  Form(Polynomial Value = {}) : Value(std::move(Value)) {}
  /// A form for \p NewValue that needs all that this and \p Other need.
  Form derive(Polynomial NewValue, const Form &Other = {}) const;
  Form operator+(const Form &B) const { return derive(Value + B.Value, B); }
  Form operator-(const Form &B) const { return derive(Value - B.Value, B); }
  Form operator*(const Form &B) const { return derive(Value * B.Value, B); }
};

using Facts = llvm::SmallVector<Form, 2>;

struct Assumption {
  Polynomial Value;
  std::optional<int64_t> Min, Max;
  /// It has to hold whenever this block runs.
  const llvm::BasicBlock *Context;
  /// The instruction, if any, that is thereby known not to wrap.
  llvm::Instruction *Exact = nullptr;
};

/// A pointer as a number of bytes from a fixed one.
struct Address {
  llvm::Value *Base;
  Form Offset;
};

/// The values that something can take whatever the arguments are.
struct Interval {
  static constexpr double Infinity = std::numeric_limits<double>::infinity();
  double Min = -Infinity, Max = Infinity;
};

struct SymbolInfo {
  enum Kind : uint8_t {
    /// One of the launch's; see Indices::coordinate.
    Geometry,
    /// The value Source.
    Opaque,
    /// What is left of the dividend Left.
    Remainder,
    /// The number of iterations that a loop has completed.
    Counter,
    /// Functions of the fixed polynomials Left and Right. A quotient is
    /// rounded down and has a positive divisor.
    Minimum,
    Maximum,
    Quotient,
  };
  Kind What;
  bool Fixed = false;
  Availability Where = Availability::Nowhere;
  unsigned Rank = 0;
  Interval Range;
  llvm::Value *Source = nullptr;
  Polynomial Left, Right;
  /// What holds of it wherever it is defined.
  Facts Known;
  /// If it chooses between values: each of them, and what holds if it is taken.
  llvm::SmallVector<std::pair<Form, Facts>, 0> Cases;
};

/// Valid until the instructions that it has been asked about change.
class Indices {
public:
  /// The scope is \p Scope or, if that is null, the launch.
  Indices(llvm::Function &F, const llvm::LoopInfo &Loops,
          const llvm::DominatorTree &Dominators,
          const llvm::Loop *Scope = nullptr);

  /// Never modular.
  Form form(llvm::Value *Integer);
  std::optional<Address> address(llvm::Value *Pointer);

  /// What follows from \p Condition having the value \p Holds.
  Facts factsFrom(llvm::Value *Condition, bool Holds);
  /// What the branches on every path to \p Block say, innermost first.
  const Facts &factsAt(const llvm::BasicBlock *Block);

  Symbol counter(const llvm::Loop &L);
  /// A form, linear and falling in the loop's counter, that is not negative
  /// in just those iterations in which the latch goes round again.
  std::optional<Form> continuation(const llvm::Loop &L);

  static Symbol coordinate(Coordinate C) { return C.What * NumAxes + C.Axis; }
  static std::optional<Coordinate> asCoordinate(Symbol S);

  /// These take and give fixed polynomials.
  Polynomial minimum(const Polynomial &A, const Polynomial &B);
  Polynomial maximum(const Polynomial &A, const Polynomial &B);
  Polynomial quotient(const Polynomial &A, const Polynomial &B);

  const SymbolInfo &info(Symbol S) const { return Symbols[S]; }
  const Assumption &assumption(AssumptionID ID) const {
    return Assumptions[ID];
  }
  bool isFixed(const Polynomial &P) const;
  Availability availability(const Polynomial &P) const;
  Availability availability(const llvm::Value *V) {
    return Launch.availability(V);
  }
  Interval range(const Polynomial &P) const;
  /// By how much \p P usually grows from one thread to the next along \p Axis;
  /// invalid if irregularly. An estimate, for cost models only.
  Polynomial laneStep(const Polynomial &P, unsigned Axis) const;
  /// The value of \p P if all sizes are alike and not small; for cost models
  /// only.
  double typicalValue(const Polynomial &P) const;
  /// \p P in the names that the source gave, for remarks.
  std::string print(const Polynomial &P) const;

private:
  Polynomial laneStep(Symbol S, unsigned Axis) const;
  bool isFixed(const llvm::Value *V);
  Symbol addSymbol(SymbolInfo::Kind What, const llvm::Instruction *Place);
  Symbol opaque(llvm::Value *V);
  Polynomial derived(SymbolInfo::Kind What, const Polynomial &A,
                     const Polynomial &B, Interval Range);
  Form assume(Form F, std::optional<int64_t> Min, std::optional<int64_t> Max,
              const llvm::BasicBlock *Context,
              llvm::Instruction *Exact = nullptr);
  Form atLeast(int64_t Min, llvm::Value *V, const llvm::Instruction &User);
  Form fitted(Form F, llvm::Instruction &I, bool NoWrap);

  Form modularForm(llvm::Value *V);
  std::optional<Form> expand(llvm::Instruction &I);
  std::optional<Form> expandBits(llvm::Instruction &I);
  std::optional<Form> expandDivision(llvm::Instruction &I, Form Divisor,
                                     bool WantRemainder);
  std::optional<Form> expandChoice(llvm::Instruction &I);
  std::optional<Form> stepOf(llvm::PHINode &Phi);
  Form offsetOf(llvm::GEPOperator &GEP);
  Facts factsFrom(llvm::ICmpInst &Compare, bool Holds);
  Facts factsOnEdge(const llvm::BasicBlock *From, const llvm::BasicBlock *To);
  void boundCounters();

  const llvm::DataLayout &Layout;
  const llvm::LoopInfo &Loops;
  const llvm::DominatorTree &Dominators;
  const llvm::Loop *Scope;
  LaunchValues Launch;

  // Deques and maps, so that references survive the recursion.
  std::deque<SymbolInfo> Symbols;
  std::deque<Assumption> Assumptions;
  std::map<const llvm::BasicBlock *, Facts> BlockFacts;
  std::map<std::tuple<SymbolInfo::Kind, Polynomial, Polynomial>, Symbol>
      Derived;
  /// The remainder's symbol for a dividend and divisor; the quotient's is next.
  std::map<std::pair<const llvm::Value *, Polynomial>, Symbol> Divisions;
  mutable std::map<std::pair<Symbol, unsigned>, Polynomial> LaneSteps;
  llvm::DenseMap<const llvm::Value *, Form> Forms, ExactForms;
  llvm::DenseMap<const llvm::Loop *, Symbol> Counters;
  llvm::DenseMap<const llvm::Instruction *, unsigned> Ranks;
  /// Loops whose counters wait for their facts until no form is half made.
  llvm::SmallVector<const llvm::Loop *> Unbounded;
  unsigned Depth = 0;
};

} // namespace cudaclang

#endif // CUDACLANG_ANALYSIS_KERNEL_INDICES_H
