//===- Explainer.h - Remarks about one kernel -----------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_FASTPATHS_EXPLAINER_H
#define CUDACLANG_LIB_TRANSFORMS_FASTPATHS_EXPLAINER_H

#include "llvm/ADT/Twine.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Function.h"

namespace cudaclang {

/// Reports under the user's kernel, whichever copy of it is being worked on.
class Explainer {
public:
  /// Says nothing.
  Explainer() = default;
  Explainer(const char *Pass, const llvm::Function &Kernel)
      : Pass(Pass), Kernel(&Kernel) {}

  /// An empty \p Where stands for the kernel's own line.
  void done(const char *Name, const llvm::DebugLoc &Where,
            const llvm::Twine &Text) const {
    emit<llvm::OptimizationRemark>(Name, Where, Text);
  }
  void declined(const char *Name, const llvm::DebugLoc &Where,
                const llvm::Twine &Text) const {
    emit<llvm::OptimizationRemarkMissed>(Name, Where, Text);
  }
  void note(const char *Name, const llvm::DebugLoc &Where,
            const llvm::Twine &Text) const {
    emit<llvm::OptimizationRemarkAnalysis>(Name, Where, Text);
  }

private:
  template <typename Remark>
  void emit(const char *Name, const llvm::DebugLoc &Where,
            const llvm::Twine &Text) const {
    if (!Kernel)
      return;
    llvm::DiagnosticLocation Location(Kernel->getSubprogram());
    if (Where && Where.getLine())
      Location = Where;
    Remark Message(Pass, Name, Location, &Kernel->getEntryBlock());
    Message.insert(Text.str());
    Kernel->getContext().diagnose(Message);
  }

  const char *Pass = nullptr;
  const llvm::Function *Kernel = nullptr;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_FASTPATHS_EXPLAINER_H
