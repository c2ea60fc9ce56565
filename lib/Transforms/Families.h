//===- Families.h - A family of passes under one name ---------------------===//
//
// The pipeline spreads each family over its stages. These run all of one family
// in a row, for those who have a pipeline of their own.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_FAMILIES_H
#define CUDACLANG_LIB_TRANSFORMS_FAMILIES_H

#include "cudaclang/Transforms/Pipeline.h"

namespace cudaclang {

template <typename Derived>
class PassFamily : public llvm::PassInfoMixin<Derived> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses) {
    return Passes.run(M, Analyses);
  }

protected:
  llvm::ModulePassManager Passes;
};

struct AddressSpacesPass : PassFamily<AddressSpacesPass> {
  explicit AddressSpacesPass(const PipelineOptions &Options);
};

struct RestrictPass : PassFamily<RestrictPass> {
  RestrictPass();
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_FAMILIES_H
