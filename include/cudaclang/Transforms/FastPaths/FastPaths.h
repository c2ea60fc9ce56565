//===- FastPaths.h - Faster bodies behind run-time checks -----------------===//

#ifndef CUDACLANG_TRANSFORMS_FASTPATHS_FASTPATHS_H
#define CUDACLANG_TRANSFORMS_FASTPATHS_FASTPATHS_H

#include "cudaclang/Transforms/FastPaths/Options.h"
#include "llvm/IR/PassManager.h"

namespace cudaclang {

class FastPathsPass : public llvm::PassInfoMixin<FastPathsPass> {
public:
  explicit FastPathsPass(FastPathOptions Options = {})
      : Options(std::move(Options)) {}
  llvm::PreservedAnalyses run(llvm::Module &, llvm::ModuleAnalysisManager &) {
    return llvm::PreservedAnalyses::all();
  }

private:
  FastPathOptions Options;
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_FASTPATHS_FASTPATHS_H
