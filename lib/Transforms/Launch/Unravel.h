//===- Unravel.h - Give a flat index back its rows and columns ------------===//
//
// Why:      a kernel that divides one index into a row and a column hides that
//           its neighbours share operands, and pays for the division.
// Before:   i = index.x;  if (i < m * n) f(i / n, i % n);
// After:    f(index.y, index.x), for n by m indices
// Sound if: the live threads are a whole number of rows, which the guard
// checks.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_LAUNCH_UNRAVEL_H
#define CUDACLANG_LIB_TRANSFORMS_LAUNCH_UNRAVEL_H

#include "Flatten.h"

namespace cudaclang {

/// Splits the last axis in two, if the kernel divides it. Returns whether it
/// did.
bool unravelIndex(const Body &Kernel, IndexSpace &Space, HostGuard &Guard);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_LAUNCH_UNRAVEL_H
