//===- Variant.h - Build one variant of a kernel --------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_LAUNCH_VARIANT_H
#define CUDACLANG_LIB_TRANSFORMS_LAUNCH_VARIANT_H

#include "Shapes.h"

namespace cudaclang {

/// What a variant is made from.
struct VariantSource {
  /// The kernel with all that the guard proves recorded in it.
  const Body &General;
  /// The same, specialised to the core; null if there are no tiles.
  const Body *Interior;
  /// The condition under which that specialisation holds.
  llvm::Value *InteriorHolds;
  bool AllBounded;
  /// -maxrregcount, or zero.
  unsigned MaxRegisters;
};

/// Adds the entry \p Name to the module and its condition to \p Guard, or
/// returns null and adds neither.
llvm::Function *buildVariant(const VariantSource &Source, const Shape &Wanted,
                             const llvm::Twine &Name, HostGuard &Guard);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_LAUNCH_VARIANT_H
