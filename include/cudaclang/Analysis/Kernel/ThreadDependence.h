//===- ThreadDependence.h - Along which axes each value varies ------------===//
//
// LLVM's uniformity analysis says whether a value differs between threads. To
// run a tile of threads as one, it matters along which axes: a matrix product
// loads one operand once for a row of the tile and the other once for a column.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_ANALYSIS_KERNEL_THREADDEPENDENCE_H
#define CUDACLANG_ANALYSIS_KERNEL_THREADDEPENDENCE_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include <optional>
#include <vector>

namespace llvm {
class BasicBlock;
class DominatorTree;
class Function;
class Instruction;
class PostDominatorTree;
class Value;
} // namespace llvm

namespace cudaclang {

/// Bit N stands for the global index along axis N.
using AxisSet = unsigned;

/// Control flow in which threads may part: it is entered only by the terminator
/// of Entry and left only to Exit. Everything in it varies along Axes.
struct DivergentRegion {
  llvm::BasicBlock *Entry, *Exit;
  llvm::SetVector<llvm::BasicBlock *> Blocks;
  AxisSet Axes = 0;
};

class ThreadDependence {
public:
  /// Looks at the axes in \p Wanted only. Fails if threads may part for good.
  /// Memory is not followed: no thread may read what another writes.
  static std::optional<ThreadDependence>
  compute(llvm::Function &F, const llvm::DominatorTree &Dominators,
          const llvm::PostDominatorTree &PostDominators, AxisSet Wanted);

  AxisSet axesOf(const llvm::Value *V) const { return Axes.lookup(V); }
  /// They do not overlap.
  llvm::ArrayRef<DivergentRegion> regions() const { return Regions; }
  const DivergentRegion *regionOf(const llvm::BasicBlock *Block) const;

private:
  bool addRegion(llvm::BasicBlock &Branching,
                 const llvm::DominatorTree &Dominators,
                 const llvm::PostDominatorTree &PostDominators);
  bool widen(const llvm::Instruction &I, AxisSet More);
  bool widen(DivergentRegion &Region);

  llvm::DenseMap<const llvm::Value *, AxisSet> Axes;
  std::vector<DivergentRegion> Regions;
};

} // namespace cudaclang

#endif // CUDACLANG_ANALYSIS_KERNEL_THREADDEPENDENCE_H
