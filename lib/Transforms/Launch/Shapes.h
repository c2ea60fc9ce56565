//===- Shapes.h - Which variants a kernel gets, and when each pays --------===//
//
// The cost model's half for launches. Its results are data that the stub reads.
// A multiprocessor issues about four instructions for each line that it can
// load, and needs some hundreds of threads, each with loads in flight, to keep
// either busy.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_LAUNCH_SHAPES_H
#define CUDACLANG_LIB_TRANSFORMS_LAUNCH_SHAPES_H

#include "../FastPaths/CostModel.h"
#include "Flatten.h"

namespace cudaclang {

/// One variant to build.
struct Shape {
  /// Follows the kernel's name and a dollar sign.
  std::string Name;
  /// What it does, for remarks.
  std::string Summary;
  /// All have the same tile.
  llvm::SmallVector<runtime::Mapping, 2> Mappings;
  unsigned Registers;
  BatchBudget Batches;
  /// Whether it makes vectors of a tile's accesses, which its guard must allow.
  bool Aligns = false;
  /// Whether it is only worth having if some loop could be batched.
  bool NeedsBatches = false;
};

/// What has been done to a kernel, and found out, before its variants are
/// chosen.
struct Preparation {
  /// Some loop's loads no longer wait behind its stores.
  bool FreedLoops = false;
  bool KnownTrips = false;
  /// The kernel's own entry has too few registers to spare for a fast path.
  bool Cramped = false;
  bool SwappedAxes = false;
  /// A loop became an axis.
  bool AddedAxis = false;
};

/// The axis along which neighbouring threads touch the fewest lines.
unsigned bestLaneAxis(const Body &Kernel, const IndexSpace &Space);

/// The innermost loop that is likely to take the most time, if there is one.
const llvm::Loop *busiestLoop(const Body &Kernel);

/// Whether chooseTiles could want anything, which spares finding the interior.
bool mayTile(const Body &Kernel);

/// Tiled variants of \p Kernel, best first.
llvm::SmallVector<Shape, 0> chooseTiles(const Body &Kernel,
                                        const Body &Interior,
                                        const IndexSpace &Space,
                                        bool AllBounded);

/// The variants with one logical thread a thread that should follow \p Shapes.
/// \p Space is null if the threads cannot be regrouped.
void addUntiled(llvm::SmallVectorImpl<Shape> &Shapes, const Body &Kernel,
                const IndexSpace *Space, Preparation Prepared);

/// Drops the shapes that would pay on no common device, given that there are at
/// most \p Points live logical threads, and probably that many.
void dropUnlikely(llvm::SmallVectorImpl<Shape> &Shapes, double Points);

/// For the few points of the rim, whose time is all latency.
BatchBudget budgetForRim();

/// Whether a kernel whose threads cannot be regrouped may still gain from a
/// variant with more registers.
bool wantsDeepVariant(llvm::Function &Kernel,
                      llvm::FunctionAnalysisManager &Analyses);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_LAUNCH_SHAPES_H
