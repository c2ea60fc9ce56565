//===- Synchronization.h - Where threads can see each other ---------------===//
//
// LLVM's alias analyses reason about one thread. The instructions classified
// here are those through which another thread's accesses become visible, so no
// fact about aliasing may carry a value across them.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_ANALYSIS_SYNCHRONIZATION_H
#define CUDACLANG_ANALYSIS_SYNCHRONIZATION_H

#include "llvm/ADT/DenseMap.h"
#include <cstdint>

namespace llvm {
class Function;
class Instruction;
class Module;
} // namespace llvm

namespace cudaclang {

enum class SyncKind : uint8_t {
  /// Arithmetic, plain accesses, texture reads and the like.
  None,
  /// Shuffles, votes and matrix operations: they tie the threads of a warp
  /// together but order no memory. Those of matrices may access it.
  WarpExchange,
  /// Block, warp and cluster barriers.
  Barrier,
  /// Fences, asynchronous copies, waits, and intrinsics that may touch
  /// anything.
  Fence,
  Atomic,
  Volatile,
  /// Inline PTX, unless it only computes its outputs from its inputs.
  Assembly,
  /// A call to something other than an intrinsic or a pure declaration.
  Call,
};

/// Looks at \p I alone, not at what it calls.
SyncKind classifySync(const llvm::Instruction &I);

/// Whether accesses must stay on their side of an instruction of this kind.
inline bool ordersMemory(SyncKind Kind) {
  return Kind != SyncKind::None && Kind != SyncKind::WarpExchange;
}

/// Whether \p I may make the writes of another block or kernel visible, as a
/// fence does and a block's barrier does not. Any call that orders memory may.
bool mayAcquire(const llvm::Instruction &I);

/// A noun phrase for remarks, like "a barrier".
llvm::StringRef describe(SyncKind Kind);

/// Which functions order memory, themselves or through what they call.
class SynchronizationInfo {
public:
  explicit SynchronizationInfo(const llvm::Module &M);

  /// An instruction of \p F that orders memory, or null. A call counts only if
  /// its callee is unknown or has such an instruction.
  const llvm::Instruction *witness(const llvm::Function &F) const {
    return Witnesses.lookup(&F);
  }

  /// Whether \p I orders memory, looking into its callee.
  bool ordersMemory(const llvm::Instruction &I) const;

private:
  llvm::DenseMap<const llvm::Function *, const llvm::Instruction *> Witnesses;
};

} // namespace cudaclang

#endif // CUDACLANG_ANALYSIS_SYNCHRONIZATION_H
