//===- Variations.h - The same launch with awkward arguments --------------===//

#ifndef CUDACLANG_LIB_HARNESS_VARIATIONS_H
#define CUDACLANG_LIB_HARNESS_VARIATIONS_H

#include "cudaclang/Harness/Binding.h"

namespace cudaclang::harness {

struct Variation {
  enum Category { Misaligned, Identical, Overlapping };

  Category Kind;
  /// Unless Misaligned: indices of pointers. The second moves to the first.
  unsigned Fixed = 0, Moved = 0;
  std::string Name;

  llvm::Error apply(BoundLaunch &Bound) const;
};

/// Those worth trying. The kernel may well fault under some of them.
std::vector<Variation> variationsOf(const BoundLaunch &Bound);

} // namespace cudaclang::harness

#endif // CUDACLANG_LIB_HARNESS_VARIATIONS_H
