//===- WidenCopies.h - Aggregate copies as wide accesses ------------------===//
//
// Why:      a struct assignment is a memcpy. The back end makes a short one of
//           64-bit pieces and a long one of single bytes, and a temporary
//           between two of them stays in local memory.
// Before:   memcpy(ptr align 16 %out, ptr align 16 %in, 16)
// After:    %v = load <4 x i32>, ptr %in, align 16
//           store <4 x i32> %v, ptr %out, align 16
// Declines: volatile copies, and those whose length is not constant.
// Order:    before SROA would cut a vector's copy into fields; again, for the
//           rest, once the passes that understand memcpy have had it.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_COPIES_WIDENCOPIES_H
#define CUDACLANG_TRANSFORMS_COPIES_WIDENCOPIES_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

enum class CopyKinds {
  /// Assignments of types like float4.
  Vectors,
  /// All but long ones of an alloca, which may yet be split into registers.
  Settled,
  All,
};

class WidenCopiesPass : public llvm::PassInfoMixin<WidenCopiesPass> {
public:
  explicit WidenCopiesPass(CopyKinds Kinds = CopyKinds::All) : Kinds(Kinds) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);

private:
  CopyKinds Kinds;
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_COPIES_WIDENCOPIES_H
