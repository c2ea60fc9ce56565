//===- Stage.h - Fetch a block's operands through shared memory -----------===//
//
// Why:      in a matrix product or a table of distances, each operand depends
// on
//           only one of the two indices. Fetched once for the block, it is read
//           along whichever direction is contiguous, with no need for
//           alignment.
// Before:   for (k...) s += a[y][k] * b[k][x];
// After:    for each chunk of 16 k's {
//             barrier; put the fetched chunk in shared memory; barrier;
//             start fetching the next chunk;
//             for (k in the chunk) s += sharedA[k][y] * sharedB[k][x];
//           }
// Sound if: the whole block runs the loop equally often, and the operands are
//           never written. Indices past the end are clamped, so only elements
//           that the kernel reads are fetched.
// Order:    before the threads are jammed.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_LAUNCH_STAGE_H
#define CUDACLANG_LIB_TRANSFORMS_LAUNCH_STAGE_H

#include "../FastPaths/Body.h"
#include "HostGuard.h"

namespace cudaclang {

bool canStage(const Body &Kernel);

/// Returns the condition under which the result is right, or null if it
/// declines.
llvm::Value *stageOperands(const Body &Kernel, const runtime::Mapping &Shape,
                           HostGuard &Guard);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_LAUNCH_STAGE_H
