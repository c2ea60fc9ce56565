//===- Tables.h - Keep small tables in registers --------------------------===//

#ifndef CUDACLANG_TRANSFORMS_ADDRESSSPACES_TABLES_H
#define CUDACLANG_TRANSFORMS_ADDRESSSPACES_TABLES_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

/// Why:      a shared address differs from kernel to kernel, so PTX allows none
///           in an initialiser. Clang and SimplifyCFG both put them there.
/// Before:   @table = constant [2 x ptr] [ptr @front, ptr @back]
/// After:    each function that reads the table fills an alloca of its own.
/// Errors:   such a table that is written, or whose address is kept.
/// Order:    after the last pass that makes lookup tables.
class ExpandSharedTablesPass
    : public llvm::PassInfoMixin<ExpandSharedTablesPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Why:      one run-time index sends a whole array to local memory.
/// Before:   %slot = getelementptr ptr, ptr %buffers, i32 %i
///           %p = load ptr, ptr %slot
/// After:    %p = select (%i == 0), %first, %second
/// Declines: arrays so long that the selects would cost more.
/// Order:    after full unrolling has made what indices it can constant.
class PromoteTablesPass : public llvm::PassInfoMixin<PromoteTablesPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_ADDRESSSPACES_TABLES_H
