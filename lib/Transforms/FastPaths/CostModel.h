//===- CostModel.h - Whether each fast path pays, and how much of it ------===//
//
// Every threshold of the in-kernel fast paths is here. They come from one
// picture of the machine: a thread issues loads until it first needs a result,
// and then waits some hundreds of cycles, so its speed is set by how many loads
// it has in flight. Each costs a register, and registers cost resident threads.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_FASTPATHS_COSTMODEL_H
#define CUDACLANG_LIB_TRANSFORMS_FASTPATHS_COSTMODEL_H

#include "Body.h"
#include "cudaclang/Analysis/Kernel/Footprints.h"
#include "llvm/IR/IRBuilder.h"

namespace cudaclang {

struct KernelHints;
class LoopStreams;
class Separation;
struct SeparationGain;

/// Up to this, a block of 1,024 threads can be launched.
constexpr unsigned RegistersOfLargestBlock = 64;
/// Fewer iterations do not repay a guard.
constexpr int64_t MinTripsToGuard = 4;
/// Nor do fewer than these repay peeling.
constexpr int64_t MinTripsToPeel = 24;
/// This many repay anything, even in a launch that is not busy.
constexpr int64_t LongTrips = 64;
constexpr unsigned MinDepthToPrefetch = 16;
constexpr unsigned MaxBatchedLoops = 12;
/// Larger kernels have enough to do between loads, and are slow to copy.
constexpr unsigned MaxKernelInstructions = 4000;

/// What batching may spend on one loop.
struct BatchBudget {
  /// For loads in flight.
  unsigned Registers;
  unsigned MaxDepth;
  /// Of the IR of one batch.
  unsigned MaxInstructions;
  /// Whether to align by peeling; otherwise alignment is someone else's job.
  bool Peels = true;
  /// Whether LLVM may unroll the original loop, which also takes the rest.
  bool UnrollsRest = true;

  /// Whether shallow batches take what is too short for a deep one.
  bool HasMiddle = true;
  /// How far ahead to prefetch; zero for not at all.
  unsigned PrefetchedBatches = 0;
  /// Whether to batch loops that only gain from fewer, wider loads.
  bool TakesSmallGains = true;
  /// Whether the grid may well be large enough to hide a loop's latency.
  bool MayBeLarge = false;
};

/// Whether a kernel that holds \p Used registers can afford a fast path.
bool hasRoomForFastPath(unsigned Used, unsigned Limit);

/// Whether \p Kernel is likely to fill the device, so that resident threads
/// hide more latency than loads in flight could.
bool looksLikeLargeGrid(const llvm::Function &Kernel);

/// Whether \p Hints make enough of \p Kernel cheaper to repay a second body.
bool hintsPay(llvm::Function &Kernel, const KernelHints &Hints,
              const llvm::LoopInfo &Loops);

/// For a kernel that has to serve every grid and holds \p Used of its \p Limit
/// registers. Unless it may \p Spend them, it aims at half the limit.
BatchBudget budgetInKernel(unsigned Limit, unsigned Used, bool Spend,
                           bool HasSpilled);

/// How the addresses of one access lie across a warp.
enum class LanePattern : uint8_t { Apart, Adjacent, Same };
using LanePatterns = llvm::DenseMap<const llvm::Instruction *, LanePattern>;

LanePattern lanePattern(const Access &One, const Indices &Algebra,
                        unsigned Axis);
LanePatterns findLanePatterns(const Body &Fast);

bool loadsFromGlobal(const llvm::Loop &L);
/// Roughly how many machine instructions they come to.
unsigned workOf(const llvm::Instruction &I);
unsigned countWork(llvm::ArrayRef<llvm::BasicBlock *> Blocks);

/// The depths of the batches to try in turn; none if batching does not pay.
llvm::SmallVector<unsigned> batchDepths(const llvm::Loop &L,
                                        const LoopStreams &Walk,
                                        const Indices &Algebra,
                                        const LanePatterns &Lanes,
                                        const BatchBudget &Budget);

/// Leaves out the loops in which threads take turns, if they compute much or if
/// launch variants serve them better.
void dropStridedLoops(SeparationGain &Gain, Indices &Algebra, bool HasVariants);

/// Emits a forecast of whether \p Gain will repay a guard in this launch.
llvm::Value *forecastGuard(const SeparationGain &Gain, Bounds &Limits,
                           llvm::IRBuilderBase &Builder);

/// Emits whether the launch has enough blocks to be limited by throughput. One
/// that has not is over too soon to repay a detour through cold code.
llvm::Value *emitIsBusy(llvm::IRBuilderBase &Builder);

/// The iterations that a loop needs for batches to beat the original body.
/// \p GathersRows says that each thread's own row is read as vectors.
int64_t tripsToRepayBatching(const LoopStreams &Walk, bool GathersRows);

/// Where knowing that arrays are apart lets accesses move.
struct SeparationGain {
  /// The innermost loops that hold both accesses of some pair.
  llvm::SmallVector<const llvm::Loop *> Loops;
  /// Whether enough accesses outside loops are freed to repay the guard.
  bool InStraightLine = false;

  explicit operator bool() const { return InStraightLine || !Loops.empty(); }
};

SeparationGain separationGain(const Separation &Apart, const Body &Fast);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_FASTPATHS_COSTMODEL_H
