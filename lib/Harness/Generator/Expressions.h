//===- Expressions.h - Random indices and values --------------------------===//

#ifndef CUDACLANG_LIB_HARNESS_GENERATOR_EXPRESSIONS_H
#define CUDACLANG_LIB_HARNESS_GENERATOR_EXPRESSIONS_H

#include "Plan.h"
#include <optional>

namespace cudaclang::harness::generator {

/// A thread's index or a loop's, which stays in [Low, size).
struct Counter {
  std::string Name;
  /// Its size is that of a dimension, or else Fixed.
  std::optional<Dimension> Along;
  int64_t Fixed = 0;
  int64_t Low = 0;
};

/// Which elements of an output belong to an item of work.
struct Ownership {
  enum Shape {
    /// out[item]
    Element,
    /// out[item * pitch + k]
    Row,
    /// out[k * pitch + item]
    Column,
    /// out[item * 3 + 1]
    Strided,
    /// out[nx - 1 - item]
    Reversed,
    /// out[order[item]]
    Scattered
  };
  Shape Kind;
  /// Whether a pitch is a parameter of its own, rather than the size.
  bool IsPadded;
  bool IsTransposed;
};

/// What a stencil does about neighbours that are not there.
enum class Edge { Padded, Clamped, Wrapped, Tested };

/// Writes expressions over the counters that are in scope.
class Expressions {
public:
  Expressions(KernelPlan &Kernel, const NumberType &Main, Dice &Choose)
      : Kernel(Kernel), Main(Main), Choose(Choose) {}

  static std::string sizeName(Dimension Along);

  /// An expression of type V.
  std::string value(unsigned Depth);
  std::string condition();
  /// An element of an input, as a V.
  std::string load();
  /// An input at the thread's own place, moved by \p Steps along each axis
  /// and kept inside in the kernel's one way.
  std::string neighbour(unsigned Input, llvm::ArrayRef<Index> Steps);
  /// An element of an output that no other item of work touches. If
  /// \p Earlier, one that an earlier turn of a loop wrote, where there is one.
  std::string ownElement(unsigned Output, bool Earlier = false);

  std::string element(unsigned Array, Index At);
  static Index constant(int64_t Value);
  Index indexOf(const Counter &Variable) const;
  /// Row times pitch plus column.
  Index flatten(Index Row, const Counter &Column, bool IsPadded) const;
  /// Finds or adds the array that has this role.
  unsigned helperArray(ArrayPlan::Role Use);
  unsigned anyArray(ArrayPlan::Role Use);

  /// The thread's counters come first.
  std::vector<Counter> Scope;
  /// By array; only those of outputs count.
  std::vector<Ownership> Owners;
  Edge Edges = Edge::Padded;
  bool PadsRows = false;
  /// Variables of type V.
  std::vector<std::string> Locals;

private:
  Index anyIndex();
  Index lineIndex();
  Index ownIndex(const Ownership &Owner, bool Earlier);
  const Counter &anyCounter();
  std::string leaf();

  KernelPlan &Kernel;
  const NumberType &Main;
  Dice &Choose;
};

} // namespace cudaclang::harness::generator

#endif // CUDACLANG_LIB_HARNESS_GENERATOR_EXPRESSIONS_H
