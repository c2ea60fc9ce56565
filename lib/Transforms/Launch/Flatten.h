//===- Flatten.h - Number a kernel's logical threads ----------------------===//
//
// Why:      blocks and threads are only a way of counting. A kernel that reads
//           plain indices into a box can be run in any arrangement.
// Before:   i = blockIdx.x * blockDim.x + threadIdx.x;  row = blockIdx.y;
// After:    i = index.x;  row = index.y;
//           and the guard knows how many there are of each.
// Declines: kernels that read more than three independent indices.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_LAUNCH_FLATTEN_H
#define CUDACLANG_LIB_TRANSFORMS_LAUNCH_FLATTEN_H

#include "../FastPaths/Body.h"
#include "HostGuard.h"

namespace cudaclang {

/// Which axes of the box of logical threads a kernel reads.
struct IndexSpace {
  unsigned NumUsed = 0;
  /// Whether index N is blockIdx * blockDim + threadIdx along axis N, so that
  /// the requested geometry is one way to run it.
  bool Natural = true;
  /// Whether logical threads include what were iterations of one thread. Their
  /// order then matters unless they are proved independent.
  bool Sequential = false;
};

/// Leaves \p Kernel reading no thread or block index, only global ones.
std::optional<IndexSpace> flattenIndices(const Body &Kernel, HostGuard &Guard);

void swapAxes(const Body &Kernel, HostGuard &Guard, unsigned A, unsigned B);

/// Replaces the reads for which \p Replacement returns a value.
void replaceCoordinates(
    llvm::Function &F,
    llvm::function_ref<llvm::Value *(Coordinate, llvm::IRBuilderBase &)>
        Replacement);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_LAUNCH_FLATTEN_H
