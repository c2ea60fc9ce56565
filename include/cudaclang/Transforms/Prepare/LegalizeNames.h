//===- LegalizeNames.h - Names that PTX accepts ---------------------------===//
//
// Why:      other languages put dots, hashes and accents in symbols. The back
// end
//           mends only private ones, and aborts on the rest.
// Before:   define ptx_kernel void @"julia_saxpy!.1"()
// After:    define ptx_kernel void @julia_saxpy__1()
//           with _1, _2, ... added if that name is taken.
// Order:    before remarks name the kernels.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_PREPARE_LEGALIZENAMES_H
#define CUDACLANG_TRANSFORMS_PREPARE_LEGALIZENAMES_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class LegalizeNamesPass : public llvm::PassInfoMixin<LegalizeNamesPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_PREPARE_LEGALIZENAMES_H
