//===- PointerOrigins.h - Where each pointer can point --------------------===//
//
// Follows addresses through arithmetic, integers, aggregates, calls, returns
// and memory, to the *objects* that they come from: variables, allocas and
// parameters. It tells fields apart, but not call sites or the order of stores.
//
// Pointers in kernel parameters are taken to be global, as LLVM and nvcc do.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_ANALYSIS_ORIGINS_POINTERORIGINS_H
#define CUDACLANG_ANALYSIS_ORIGINS_POINTERORIGINS_H

#include "cudaclang/Analysis/Origins/PointsTo.h"
#include "llvm/ADT/DenseMap.h"
#include <memory>

namespace cudaclang {

class FlowGraph;

/// One object, and what may happen to it.
struct Origin {
  /// For a restrict member, the by-value parameter that holds it.
  const llvm::Value *Definition = nullptr;
  /// What a kernel's restrict parameter, or a restrict member of one, points
  /// to.
  bool Restrict = false;
  /// Its address may reach code or memory that the analysis does not follow.
  bool Escaped = false;
  bool Written = false;
  bool Stored = false;

  /// Through a pointer that comes from it.
  bool mayBeWritten() const { return Escaped || Written; }
  /// Whether its address may be kept in any memory.
  bool mayBeStored() const { return Escaped || Stored; }
};

class PointerOrigins {
public:
  /// The objects that a pointer may come from.
  struct Sources {
    llvm::SmallVector<const Origin *, 2> Objects;
    /// May also come from any object that has escaped, or from none.
    bool Elsewhere;
  };

  /// Analyses all of \p M. Of parameters, only those of kernels and by-value
  /// ones are objects.
  explicit PointerOrigins(const llvm::Module &M);
  /// Analyses \p F alone. Every pointer parameter is an object, and every
  /// callee is unknown. Only sources are meaningful then, not spaces.
  explicit PointerOrigins(const llvm::Function &F);
  ~PointerOrigins();

  /// For a pointer or an integer. Anything, if \p V is newer than the analysis.
  const PointsTo &of(const llvm::Value *V) const;
  Sources sourcesOf(const llvm::Value *V) const;

  /// \p Definition is a variable, an alloca or a parameter that is an object.
  const Origin &objectOf(const llvm::Value &Definition) const;
  const Origin &objectOf(const PointsTo::Target &Target) const;

  /// Calls \p Visit on each scalar in \p V, which may be an aggregate.
  void forEachScalar(const llvm::Value *V,
                     llvm::function_ref<void(const PointsTo &)> Visit) const;
  /// Calls \p Visit on each thing known to be stored where \p Pointer points.
  void forEachPointee(
      const PointsTo &Pointer,
      llvm::function_ref<void(int64_t Offset, const PointsTo &)> Visit) const;

private:
  friend class FlowGraphBuilder;

  /// The nodes of the scalars in one value.
  struct NodeRange {
    unsigned First;
    unsigned Count;
  };

  std::unique_ptr<FlowGraph> Graph;
  llvm::DenseMap<const llvm::Value *, NodeRange> Nodes;
  llvm::DenseMap<const llvm::Value *, unsigned> Objects;
};

/// The function that \p Call runs, if its body is the one that will be used and
/// receives the arguments as they are.
llvm::Function *knownCallee(const llvm::CallBase &Call);

/// Whether code that the module does not show can call the device function \p
/// F.
bool hasUnknownCallers(const llvm::Function &F);

/// Whether \p Call is to printf's, assert's or the heap's part of the run time,
/// which keep no address and write nothing that was passed to them.
bool isRuntimeCall(const llvm::CallBase &Call);

} // namespace cudaclang

#endif // CUDACLANG_ANALYSIS_ORIGINS_POINTERORIGINS_H
