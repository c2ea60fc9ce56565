//===- GuardMarker.h - How a guard is known in IR -------------------------===//

#ifndef CUDACLANG_TRANSFORMS_FASTPATHS_GUARDMARKER_H
#define CUDACLANG_TRANSFORMS_FASTPATHS_GUARDMARKER_H

#include "llvm/ADT/StringRef.h"

namespace cudaclang {

/// Metadata on the branch of a guard. Its true successor is the fast body.
inline constexpr llvm::StringLiteral GuardMetadata = "cudaclang.guard";

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_FASTPATHS_GUARDMARKER_H
