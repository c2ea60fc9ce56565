//===- Separation.h - Check that arrays are apart, then tell LLVM ---------===//
//
// Why:      a store that might overlap an input pins later loads behind it.
// Before:   %v = load float, ptr %in
// After:    %v = load float, ptr %in, !alias.scope !In, !noalias !Out,
//                                     !invariant.load !{}
// Sound if: the guard has shown each written footprint to be disjoint from the
//           others. Only plain accesses get scopes, so nothing moves across a
//           barrier; the noalias attribute would allow that.
// Declines: to say anything about an access that has no footprint.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_FASTPATHS_SEPARATION_H
#define CUDACLANG_LIB_TRANSFORMS_FASTPATHS_SEPARATION_H

#include "GuardBuilder.h"

namespace cudaclang {

/// The pairs of a kernel's arrays that a guard has to tell apart.
class Separation {
public:
  Separation(const KernelFootprints &Footprints, llvm::BatchAAResults &AA);

  using Pair = std::pair<const Array *, const Array *>;
  /// The first of each is written.
  llvm::ArrayRef<Pair> pairs() const { return Pairs; }

  /// The check in words, as in "'c' overlaps neither 'a' nor 'b'".
  std::string describe() const;

  /// Records in the IR that the pairs are disjoint. If \p Unsynchronized, no
  /// other thread's writes can become visible during the kernel.
  void annotate(bool Unsynchronized) const;

private:
  const KernelFootprints &Footprints;
  llvm::SmallVector<Pair> Pairs;
};

/// Records in the IR the absence of wrapping that \p Guard establishes.
void annotateExact(const Conditions &Guard);

/// Gives the accesses of each group a scope that the other groups stay out of.
void separateByScopes(
    llvm::ArrayRef<llvm::SmallVector<llvm::Instruction *>> Groups,
    llvm::LLVMContext &Context);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_FASTPATHS_SEPARATION_H
