//===- SpecializeCallees.h - One copy of a callee for each use of spaces --===//

#ifndef CUDACLANG_LIB_TRANSFORMS_ADDRESSSPACES_SPECIALIZECALLEES_H
#define CUDACLANG_LIB_TRANSFORMS_ADDRESSSPACES_SPECIALIZECALLEES_H

#include "cudaclang/Analysis/Origins/PointerOrigins.h"
#include "llvm/IR/PassManager.h"
#include <map>
#include <vector>

namespace cudaclang {

/// Sends calls that pass pointers to different spaces to different copies of
/// the callee. That only sharpens PointerOrigins, which does not tell call
/// sites apart: nothing is assumed in a copy until the analysis has run again.
class CalleeSpecializer {
public:
  /// Handles one more level of calls. Returns whether any call changed.
  bool run(llvm::Module &M, const PointerOrigins &Origins,
           llvm::FunctionAnalysisManager &Analyses);

  /// The spaces of the arguments, and of the pointers that they point to.
  using Signature = std::vector<std::pair<int64_t, uint8_t>>;

private:
  llvm::Function *copyFor(llvm::Function &Callee, const Signature &Spaces,
                          llvm::StringRef Suffix);

  llvm::DenseMap<llvm::Function *, llvm::Function *> Originals;
  llvm::DenseMap<llvm::Function *, std::map<Signature, llvm::Function *>>
      Copies;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_ADDRESSSPACES_SPECIALIZECALLEES_H
