//===- SpaceTwins.h - A generic pointer's double in one space -------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_ADDRESSSPACES_SPACETWINS_H
#define CUDACLANG_LIB_TRANSFORMS_ADDRESSSPACES_SPACETWINS_H

#include "cudaclang/Analysis/Origins/PointerOrigins.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"

namespace cudaclang {

/// Repeats the computation of generic pointers in specific spaces. The
/// originals stay, since a null generic pointer has no such double.
class SpaceTwins {
public:
  explicit SpaceTwins(const PointerOrigins &Origins) : Origins(Origins) {}

  /// The same address as \p Pointer, whenever that is in \p Space.
  llvm::Value *get(llvm::Value *Pointer, unsigned Space);
  bool has(llvm::Value *Pointer, unsigned Space) const {
    return Twins.contains({Pointer, Space});
  }
  /// Whether \p Pointer's twin in \p Space always converts back to it.
  bool isExact(const llvm::Value *Pointer, unsigned Space) const;

  /// An i1 that says whether \p Pointer is in \p Space. Only selects and phis
  /// may make it vary.
  llvm::Value *isIn(llvm::Value *Pointer, unsigned Space);

  /// Lets the twins of phis replace them, so that no loop steps two pointers,
  /// and deletes what has become unused. Nothing may be asked afterwards.
  void removeOriginals();

private:
  using Key = std::pair<llvm::Value *, unsigned>;
  /// An instruction that still has its original's operands.
  struct Unfinished {
    llvm::Instruction *Copy;
    unsigned Space;
  };

  llvm::Value *start(llvm::Value *Pointer, unsigned Space);
  llvm::Value *create(llvm::Value *Pointer, unsigned Space);
  llvm::Value *fromInteger(llvm::Value *Address, unsigned Space,
                           llvm::IRBuilder<> &Builder, unsigned Depth);
  llvm::Value *startTest(llvm::Value *Pointer, unsigned Space);
  llvm::Instruction *copyAs(llvm::Instruction &Original, llvm::Type *T,
                            unsigned Space);
  void finish();

  const PointerOrigins &Origins;
  llvm::MapVector<Key, llvm::Value *> Twins;
  llvm::DenseMap<Key, llvm::Value *> Tests;
  llvm::SmallVector<Unfinished> Pending;
};

/// The operands of a GEP, select or phi that its address comes from.
llvm::iterator_range<llvm::Use *> addressOperands(llvm::Instruction &I);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_ADDRESSSPACES_SPACETWINS_H
