//===- Jam.h - Run a tile of logical threads as one -----------------------===//
//
// Why:      what neighbouring threads have in common is then loaded and
// computed
//           once, and their other loads are in flight together.
// Before:   s += a[y][k] * b[k][x];
// After:    a0 = a[2y][k]; a1 = a[2y+1][k]; b0 = b[k][2x]; b1 = b[k][2x+1];
//           s00 += a0 * b0; s01 += a0 * b1; s10 += a1 * b0; s11 += a1 * b1;
// Sound if: the threads are independent. They advance in lock step, which is an
//           order that the hardware might have chosen, and each keeps its own
//           order of operations. Where they may part, they take turns.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_LAUNCH_JAM_H
#define CUDACLANG_LIB_TRANSFORMS_LAUNCH_JAM_H

#include "../FastPaths/Body.h"
#include "cudaclang/Runtime/Mapping.h"

namespace cudaclang {

/// Afterwards a global index counts tiles. If \p AllBounded, no load of one
/// logical thread can meet another's store. Returns false if it cannot be done.
bool jamThreads(const Body &Kernel, const runtime::Mapping &Shape,
                bool AllBounded);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_LAUNCH_JAM_H
