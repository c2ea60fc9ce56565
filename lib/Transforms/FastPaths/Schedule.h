//===- Schedule.h - Issue a region's loads first and its stores last ------===//
//
// Why:      a thread stalls at the first use of a load, and ptxas, which sees
//           no alias scopes, moves no load above a store or out of a branch.
// Before:   load a0; store b0; if (c) load a1; store b1
// After:    load a0; if (c) load a1; store b0; store b1
// Sound if: the caller's account of which accesses overlap is right. A load
//           keeps its condition, and a store is dropped only for a later one.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_FASTPATHS_SCHEDULE_H
#define CUDACLANG_LIB_TRANSFORMS_FASTPATHS_SCHEDULE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/IRBuilder.h"

namespace cudaclang {

enum class Overlap : uint8_t {
  None,
  /// The same bytes.
  Exact,
  Possible,
  /// Possible, but the load's own address can be checked before it is issued.
  Checkable,
};

/// What a region's scheduler asks of its caller.
class RegionMemory {
public:
  virtual ~RegionMemory() = default;
  virtual Overlap relate(const llvm::StoreInst &Store,
                         const llvm::Instruction &Other) = 0;
  /// Returns whether the checkable \p Load would read what the region writes.
  virtual llvm::Value *emitCheck(llvm::IRBuilderBase &Builder,
                                 llvm::LoadInst &Load) {
    llvm_unreachable("no overlap was called checkable");
  }
  /// Where to go, before the region has had any effect, if a check says so.
  llvm::BasicBlock *Fallback = nullptr;
};

/// \p Region has no cycle and no synchronisation, is in topological order, and
/// is entered only at its first block and left only from its last. Blocks are
/// split as needed.
void scheduleRegion(llvm::ArrayRef<llvm::BasicBlock *> Region,
                    RegionMemory &Memory);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_FASTPATHS_SCHEDULE_H
