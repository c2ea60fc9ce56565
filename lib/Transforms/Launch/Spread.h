//===- Spread.h - Turn a loop's iterations into logical threads -----------===//
//
// Why:      a grid-stride loop hides that neighbouring elements are
// independent,
//           and a thread that loops over a whole row of results leaves most of
//           the device idle.
// Before:   for (i = index.x; i < n; i += threads) f(i);
//           for (j = index.x; j < m; j++) g(index.x, j);
// After:    f(index.x), for n indices
//           if (index.x + index.y < m) g(index.x, index.x + index.y);
// Sound if: the loop carries nothing but its counters, and the caller goes on
// to
//           prove the new logical threads independent.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_LAUNCH_SPREAD_H
#define CUDACLANG_LIB_TRANSFORMS_LAUNCH_SPREAD_H

#include "../FastPaths/Explainer.h"
#include "Flatten.h"

namespace cudaclang {

/// Returns the source line of the loop that it dissolved, if it found one.
std::optional<llvm::DebugLoc> spreadLoop(const Body &Kernel, IndexSpace &Space,
                                         HostGuard &Guard, bool MayAddAxis);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_LAUNCH_SPREAD_H
