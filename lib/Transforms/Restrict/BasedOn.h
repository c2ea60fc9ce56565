//===- BasedOn.h - Which values depend on which restrict pointers ---------===//
//
// In C, a pointer is *based on* a restrict pointer if changing the latter would
// change it. That goes further than LLVM's provenance: `base + (p - base)` is
// based on `p`.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_RESTRICT_BASEDON_H
#define CUDACLANG_LIB_TRANSFORMS_RESTRICT_BASEDON_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"

namespace cudaclang {

/// A set of one function's restrict pointers, one bit each.
using PointerSet = uint64_t;

class BasedOn {
public:
  /// States that \p V was read from \p Pointers.
  void addReading(const llvm::Value *V, PointerSet Pointers);
  /// States that \p V may or may not be based on \p Pointers.
  void addSuspect(const llvm::Value *V, PointerSet Pointers);
  /// States that any memory may hold copies of \p Pointers.
  void addEscape(PointerSet Pointers) { Escaped |= Pointers; }

  /// Follows what has been stated through \p F. It ends because each round
  /// either is the last or moves some bit in the only direction that it can go.
  void solve(const llvm::Function &F);

  PointerSet surely(const llvm::Value *V) const { return Surely.lookup(V); }
  PointerSet possibly(const llvm::Value *V) const;

private:
  PointerSet deriveSurely(const llvm::Instruction &I) const;
  PointerSet derivePossibly(const llvm::Instruction &I);

  llvm::DenseMap<const llvm::Value *, PointerSet> Readings, Surely, Possibly;
  PointerSet Escaped = 0;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_RESTRICT_BASEDON_H
