//===- Internalize.h - Hide what only this module can use -----------------===//
//
// Why:      without -rdc, only kernels and the variables that the host can name
//           are reachable from outside. A hidden function is dropped once it is
//           inlined, and all of its callers are known.
// Before:   define linkonce_odr float @helper(ptr %p)
// After:    define internal float @helper(ptr %p)
// Order:    first, so that nothing is spent on functions that nothing calls.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_PREPARE_INTERNALIZE_H
#define CUDACLANG_TRANSFORMS_PREPARE_INTERNALIZE_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class InternalizePass : public llvm::PassInfoMixin<InternalizePass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_PREPARE_INTERNALIZE_H
