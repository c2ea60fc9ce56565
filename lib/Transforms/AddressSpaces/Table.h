//===- Table.h - An alloca with run-time indices --------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_ADDRESSSPACES_TABLE_H
#define CUDACLANG_LIB_TRANSFORMS_ADDRESSSPACES_TABLE_H

#include "cudaclang/Analysis/Origins/PointsTo.h"
#include "llvm/IR/IRBuilder.h"

namespace cudaclang {

/// An alloca that SROA would promote but for its indexed accesses.
struct Table {
  /// A load, store or memory intrinsic at a constant offset.
  struct Fixed {
    llvm::Instruction *Access;
    bool Writes;
    int64_t Offset;
    int64_t Bytes;
  };
  /// A load or store at one of the offsets First, First + Stride, ...
  struct Indexed {
    llvm::Instruction *Access;
    int64_t First;
    int64_t Stride;
    int64_t Choices;
  };

  llvm::AllocaInst *Storage;
  llvm::SmallVector<Fixed> FixedAccesses;
  llvm::SmallVector<Indexed> IndexedAccesses;

  static std::optional<Table> of(llvm::AllocaInst &Storage);

  /// Computes which offset \p Access uses, as an i32.
  llvm::Value *emitOffset(llvm::IRBuilder<> &Builder,
                          llvm::Instruction &Access) const;
  /// Replaces \p Access with one access at each of \p Slots, and selects by
  /// \p Offset. For a load, \p Otherwise is the value at any other offset.
  void expand(llvm::Instruction &Access, llvm::Value *Offset,
              llvm::ArrayRef<int64_t> Slots,
              llvm::Value *Otherwise = nullptr) const;
};

/// Those in the entry block of \p F.
llvm::SmallVector<llvm::AllocaInst *> allocasOf(llvm::Function &F);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_ADDRESSSPACES_TABLE_H
