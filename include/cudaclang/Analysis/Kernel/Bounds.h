//===- Bounds.h - The extremes of an index, in terms a guard can read -----===//
//
// To bound a polynomial from above, take its varying symbol of highest rank
// and add a non-negative multiple of a fact that cancels it:
//
//   4 * (i * n + j)                        the offset of a[i * n + j]
//   + 4 * (n - 1 - j)                      since j < n
//   + 4 * n * (m - 1 - i)                  since i < m, provided n >= 0
//   = 4 * m * n - 4
//
// A fact mentions only lower ranks besides the symbol it is used for, so this
// ends with a fixed polynomial. Using the kernel's own tests, rather than the
// size of the grid, keeps a footprint from spilling into the next allocation.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_ANALYSIS_KERNEL_BOUNDS_H
#define CUDACLANG_ANALYSIS_KERNEL_BOUNDS_H

#include "cudaclang/Analysis/Kernel/Indices.h"
#include "llvm/ADT/SetVector.h"

namespace cudaclang {

/// What a guard has to check before a result may be relied on.
class Conditions {
public:
  /// Demands that the fixed polynomial \p P is not negative. Returns false if
  /// it always is.
  bool require(const Indices &Algebra, const Polynomial &P);
  /// Whether it is plain that \p P is then not negative.
  bool implies(const Indices &Algebra, const Polynomial &P) const;
  void merge(const Conditions &Other);
  /// The polynomials that must not be negative.
  llvm::SmallVector<Polynomial> polynomials() const;
  bool empty() const { return Slack.empty(); }

  /// The instructions that cannot wrap once the guard has passed.
  llvm::SetVector<llvm::Instruction *> Exact;

private:
  /// For each sum of terms, the least constant that was added to it.
  std::map<Polynomial, int64_t> Slack;
};

/// Each query adds to its Conditions only if it succeeds.
class Bounds {
public:
  explicit Bounds(Indices &Algebra) : Algebra(Algebra) {}

  /// A fixed polynomial that \p F does not exceed whenever \p Context runs.
  std::optional<Polynomial>
  upper(const Form &F, const llvm::BasicBlock *Context, Conditions &Guard);
  std::optional<Polynomial>
  lower(const Form &F, const llvm::BasicBlock *Context, Conditions &Guard);
  /// Finds conditions under which the assumptions hold.
  bool establish(llvm::ArrayRef<AssumptionID> Needs, Conditions &Guard);

  Indices &algebra() const { return Algebra; }

private:
  /// What one elimination rests on.
  struct Proof {
    Conditions Guard;
    llvm::SetVector<AssumptionID> Needs;
    /// Bounds the search, which branches at each choice between values.
    unsigned Fuel = 256;
  };

  std::optional<Polynomial> eliminate(Polynomial P, llvm::ArrayRef<Form> Known,
                                      Proof &Why);
  std::optional<Polynomial> cancel(const Polynomial &P, Symbol S,
                                   llvm::ArrayRef<Form> Known, Proof &Why);
  std::optional<Polynomial> splitCases(const Polynomial &P, Symbol S,
                                       llvm::ArrayRef<Form> Known, Proof &Why);
  std::optional<Polynomial> substituteExtreme(const Polynomial &P, Symbol S,
                                              llvm::ArrayRef<Form> Known,
                                              Proof &Why);
  bool proveNonNegative(const Polynomial &P, llvm::ArrayRef<Form> Known,
                        Proof &Why);
  const std::optional<Proof> &prove(AssumptionID ID);
  std::optional<Symbol> highest(const Polynomial &P) const;
  void forEachLimit(
      Symbol S, int Sign, llvm::ArrayRef<Form> Known,
      llvm::function_ref<void(const Form &Fact, const Polynomial &Slope)> Visit)
      const;

  Indices &Algebra;
  std::map<AssumptionID, std::optional<Proof>> Proofs;
};

} // namespace cudaclang

#endif // CUDACLANG_ANALYSIS_KERNEL_BOUNDS_H
