//===- Execute.h - Running Clang once -------------------------------------===//

#ifndef CUDACLANG_LIB_FRONTEND_EXECUTE_H
#define CUDACLANG_LIB_FRONTEND_EXECUTE_H

#include "cudaclang/Frontend/Frontend.h"
#include "clang/Frontend/FrontendAction.h"

namespace cudaclang {

/// Runs \p Action and appends the files that it read to \p Dependencies, unless
/// they are there already. Returns whether there was no error.
bool execute(clang::FrontendAction &Action,
             std::shared_ptr<clang::CompilerInvocation> Invocation,
             llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
             std::unique_ptr<clang::DiagnosticConsumer> Diagnostics,
             std::vector<Dependency> &Dependencies);

/// An action that reads nvcc's dialect.
class ParseAction : public clang::ASTFrontendAction {
protected:
  using ConsumerList = std::vector<std::unique_ptr<clang::ASTConsumer>>;

  ParseAction(const FrontendOptions &Options, Side Which)
      : Options(Options), Which(Which) {}

  /// Appends the consumers that make the action's result.
  virtual void addConsumers(clang::CompilerInstance &Compiler,
                            ConsumerList &Consumers) = 0;

  const FrontendOptions &Options;
  const Side Which;

private:
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &Compiler, llvm::StringRef) final;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_FRONTEND_EXECUTE_H
