//===- Interior.h - Find the threads that meet no edge case ---------------===//
//
// Why:      the threads of a tile can share code only while they branch alike,
//           and it is bounds checks and clamps that set them apart.
// Before:   if (x < w) { ... in[max(x - 1, 0)] ... }
// After:    ... in[x - 1] ...   for the core 1 <= x < w, which the host
// computes. Sound if: each folded test has the chosen outcome throughout the
// core. Which
//           outcome to choose is a guess; a bad one makes the core small, and
//           the stub then leaves the variant alone.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_LAUNCH_INTERIOR_H
#define CUDACLANG_LIB_TRANSFORMS_LAUNCH_INTERIOR_H

#include "../FastPaths/Body.h"
#include "HostGuard.h"

namespace cudaclang {

/// The box outside which no thread of \p Kernel stores anything.
GuardBox findLiveBox(const Body &Kernel, HostGuard &Guard);

/// Removes the tests that end the live box along \p Axis, and returns that end,
/// which the caller has to make the axis's extent.
llvm::Value *trimToLive(const Body &Kernel, HostGuard &Guard, unsigned Axis);

/// Specialises \p Kernel to its interior, and shrinks \p Core to that. Returns
/// the condition under which this holds.
llvm::Value *foldEdgeCases(const Body &Kernel, HostGuard &Guard,
                           GuardBox &Core);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_LAUNCH_INTERIOR_H
