//===- Accumulators.h - Keep conditional sums in registers ----------------===//
//
// Why:      LLVM promotes a location only if the loop is sure to store to it,
//           which a loop nest or "if (inside) out[i] += ..." never is.
// Before:   for (...) if (c) *p += x;
// After:    for (...) if (c) { v = (held ? v : *p) + x; held = dirty = true; }
//           if (dirty) *p = v;
// Sound if: nothing else in the loop can touch *p and nothing synchronises.
//           No path gains a store, nor a load of something it did not access.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_FASTPATHS_ACCUMULATORS_H
#define CUDACLANG_LIB_TRANSFORMS_FASTPATHS_ACCUMULATORS_H

#include "Body.h"
#include "Explainer.h"

namespace cudaclang {

/// Returns whether anything changed.
bool promoteAccumulators(const Body &Fast, const Explainer &Explain);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_FASTPATHS_ACCUMULATORS_H
