//===- Reshape.h - Give one kernel its launch variants --------------------===//
//
// Why:      one entry cannot change its own grid or register budget.
// After:    beside kernel k, entries like k$tile4x4 and k$deep, and a plan from
//           which k's launch stub chooses. The stub evaluates the guard, so a
//           variant has no fallback of its own.
// Sound if: the host rules of docs/fast-paths.md hold. Threads are regrouped
//           only if they are proved to store to distinct addresses and to read
//           nothing that another stores.
// Declines: to regroup threads that synchronise or share memory.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_LAUNCH_RESHAPE_H
#define CUDACLANG_LIB_TRANSFORMS_LAUNCH_RESHAPE_H

#include "cudaclang/Transforms/FastPaths/Options.h"
#include "llvm/IR/PassManager.h"

namespace cudaclang {

/// Adds to Options.Plans and returns whether it did. \p Kernel itself is not
/// changed.
bool addVariants(llvm::Function &Kernel, const FastPathOptions &Options,
                 llvm::FunctionAnalysisManager &Analyses);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_LAUNCH_RESHAPE_H
