//===- Independence.h - Prove that threads keep to their own bytes --------===//
//
// Two offsets into one array are read as numbers in a mixed radix whose places
// are the strides that occur in them. If what lies below each place cannot
// carry into it, which a guard checks, they are equal only if every digit is:
//
//   a[i * n + j]  against  a[i' * n + k]     with k < j < n
//   0 <= j - k < n, so i == i' and j == k, which the kernel's test excludes.
//
// The digits' equations and the facts of both accesses then go to LLVM's
// Fourier-Motzkin solver, which is asked whether the threads can differ.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_ANALYSIS_KERNEL_INDEPENDENCE_H
#define CUDACLANG_ANALYSIS_KERNEL_INDEPENDENCE_H

#include "cudaclang/Analysis/Kernel/Footprints.h"

namespace cudaclang {

/// Tries to show that \p Store and \p Other, which have the same base and may
/// be the same access, overlap only between threads that agree on all of
/// \p Identity. If it succeeds, that holds provided \p Guard does.
bool meetOnlyWithinThread(const Access &Store, const Access &Other,
                          llvm::ArrayRef<Coordinate> Identity, Bounds &Limits,
                          Conditions &Guard);

} // namespace cudaclang

#endif // CUDACLANG_ANALYSIS_KERNEL_INDEPENDENCE_H
