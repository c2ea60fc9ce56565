//===- Version.h - Give one kernel its in-kernel fast paths ---------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_FASTPATHS_VERSION_H
#define CUDACLANG_LIB_TRANSFORMS_FASTPATHS_VERSION_H

#include "cudaclang/Transforms/FastPaths/Options.h"
#include "llvm/IR/PassManager.h"

namespace cudaclang {

/// Returns whether \p Kernel changed.
bool addFastPaths(llvm::Function &Kernel, const FastPathOptions &Options,
                  bool HasVariants, llvm::FunctionAnalysisManager &Analyses);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_FASTPATHS_VERSION_H
