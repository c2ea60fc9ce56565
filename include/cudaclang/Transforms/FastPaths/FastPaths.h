//===- FastPaths.h - Faster bodies behind run-time checks -----------------===//
//
// Why:      plainly written kernels promise nothing about overlap, alignment or
//           sizes, yet nearly every launch has all three in its favour.
// Before:   for (k...) out[i] += a[..] * b[..];
// After:    if (out's bytes are apart from a's and b's, and no index wraps)
//             the sum in a register, with many wide loads in flight
//           else
//             the original body
//           With FastPathLevel::All, also variants with other launch
//           geometries.
// Sound if: the rules of docs/fast-paths.md hold. One entry, same signature.
// Declines: kernels whose blocks may wait for each other, with a remark.
// Order:    after ContractPass, so that both bodies round alike; before LLVM
//           unrolls loops with run-time trip counts.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_FASTPATHS_FASTPATHS_H
#define CUDACLANG_TRANSFORMS_FASTPATHS_FASTPATHS_H

#include "cudaclang/Transforms/FastPaths/Options.h"
#include "llvm/IR/PassManager.h"

namespace cudaclang {

/// The attribute of each kernel that the pass has changed or made.
constexpr llvm::StringLiteral FastPathAttribute = "cudaclang-fast-path";

class FastPathsPass : public llvm::PassInfoMixin<FastPathsPass> {
public:
  explicit FastPathsPass(FastPathOptions Options = {})
      : Options(std::move(Options)) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);

private:
  FastPathOptions Options;
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_FASTPATHS_FASTPATHS_H
