//===- Body.h - Scratch copies of a kernel's body -------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_FASTPATHS_BODY_H
#define CUDACLANG_LIB_TRANSFORMS_FASTPATHS_BODY_H

#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace cudaclang {

/// A copy of a kernel, in a function of its own so that LLVM's passes can work
/// on it while the original stays as it is. It is either spliced into a
/// function with the same leading parameters or thrown away.
class Body {
public:
  enum Contents { Copied, Empty };

  /// If \p Extra is given, the copy takes one more parameter of that type, by
  /// value.
  Body(llvm::Function &Original, llvm::FunctionAnalysisManager &Analyses,
       llvm::Type *Extra = nullptr, Contents Fill = Copied);
  Body(const Body &) = delete;
  Body &operator=(const Body &) = delete;
  ~Body();

  llvm::Function &function() const { return *Copy; }
  llvm::FunctionAnalysisManager &analyses() const { return Analyses; }

  template <typename Analysis> typename Analysis::Result &get() const {
    return Analyses.getResult<Analysis>(*Copy);
  }
  /// Call after changing the function other than through a pass.
  void changed() const;

  /// Folds, removes redundant loads and hoists what is invariant. Loops are
  /// left with preheaders and in LCSSA form.
  void simplify() const;
  /// Fully unrolls the short loops whose trip counts have become constant.
  void unrollConstantLoops() const;
  /// Only puts the loops in that form.
  void prepareLoops() const;

  /// Moves the blocks into \p Host and returns the first of them.
  llvm::BasicBlock *spliceInto(llvm::Function &Host);

private:
  llvm::Function *Copy;
  llvm::FunctionAnalysisManager &Analyses;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_FASTPATHS_BODY_H
