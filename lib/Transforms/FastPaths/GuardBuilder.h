//===- GuardBuilder.h - Emit the run-time checks of a fast path -----------===//
//
// Polynomials are evaluated in 64 bits. The builder tracks how many bits each
// intermediate can need, and where that could overflow it adds a check on the
// operands, so a guard that passes has computed every number exactly. A guard
// never faults: it divides only by what it has made safe.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_FASTPATHS_GUARDBUILDER_H
#define CUDACLANG_LIB_TRANSFORMS_FASTPATHS_GUARDBUILDER_H

#include "cudaclang/Analysis/Kernel/Footprints.h"
#include "llvm/IR/IRBuilder.h"

namespace cudaclang {

/// Emits at the builder's position, which must only move forward, where the
/// fixed values of the algebra's scope are at hand.
class GuardBuilder {
public:
  GuardBuilder(llvm::IRBuilderBase &Builder, const Indices &Algebra)
      : Builder(Builder), Algebra(Algebra) {}
  virtual ~GuardBuilder() = default;

  /// An i64 that is right if the guard passes.
  llvm::Value *evaluate(const Polynomial &P);
  /// An i64 that is right modulo 2^64 whatever the guard says. \p P may also
  /// mention varying values that are at hand.
  llvm::Value *evaluateWrapping(const Polynomial &P);
  /// The first and one past the last address, as integers.
  std::pair<llvm::Value *, llvm::Value *> evaluate(const Footprint &Reach);

  llvm::Value *isNonNegative(const Polynomial &P);
  llvm::Value *areDisjoint(const Footprint &A, const Footprint &B);
  /// Whether \p Base + \p Offset is a multiple of \p Bytes; \p Base may be
  /// null.
  llvm::Value *isAligned(llvm::Value *Base, const Polynomial &Offset,
                         unsigned Bytes);
  llvm::Value *addressOf(llvm::Value *Base);

  llvm::Value *both(llvm::Value *A, llvm::Value *B) {
    return Builder.CreateAnd(A, B);
  }
  llvm::Value *either(llvm::Value *A, llvm::Value *B) {
    return Builder.CreateOr(A, B);
  }

  void require(llvm::Value *Condition);
  void require(const Conditions &Guard);
  /// Whether all that has been required so far holds.
  llvm::Value *passed();

  virtual llvm::Value *read(llvm::Value *Fixed) { return Fixed; }
  virtual llvm::Value *read(Coordinate C) { return readCoordinate(Builder, C); }

protected:
  llvm::IRBuilderBase &Builder;

private:
  /// A value whose magnitude is at most two to the power of Bits.
  struct Number {
    llvm::Value *Value;
    unsigned Bits;
  };

  Number limit(Number N, unsigned Bits);
  Number symbol(Symbol S);
  Number product(const Monomial &Factors);
  Number sum(const Polynomial &P);
  llvm::Value *quotient(Number Dividend, Number Divisor);

  const Indices &Algebra;
  llvm::Value *Passed = nullptr;
  std::map<Monomial, Number> Products;
  std::map<Polynomial, Number> Sums;
  llvm::DenseSet<std::pair<llvm::Value *, unsigned>> Limited;
  llvm::DenseMap<llvm::Value *, llvm::Value *> Addresses;
};

/// Emits a guard for a whole launch outside the function that was analysed, by
/// computing its uniform values afresh from the arguments.
class LaunchGuardBuilder : public GuardBuilder {
public:
  using GuardBuilder::GuardBuilder;
  using GuardBuilder::read;
  llvm::Value *read(llvm::Value *Fixed) override;

protected:
  /// The value of a parameter or, if it is passed by value, its address.
  virtual llvm::Value *readArgument(const llvm::Argument &Parameter) {
    return Builder.GetInsertBlock()->getParent()->getArg(Parameter.getArgNo());
  }

private:
  llvm::DenseMap<llvm::Value *, llvm::Value *> Copies;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_FASTPATHS_GUARDBUILDER_H
