//===- Dialect.h - Where nvcc's language differs from Clang's -------------===//

#ifndef CUDACLANG_LIB_FRONTEND_DIALECT_DIALECT_H
#define CUDACLANG_LIB_FRONTEND_DIALECT_DIALECT_H

#include "cudaclang/Frontend/Frontend.h"

namespace clang {
class ASTConsumer;
class CodeGenerator;
class CompilerInstance;
} // namespace clang

namespace cudaclang::dialect {

/// Appends flags for Clang's driver. The user's flags follow them.
void addArguments(const FrontendOptions &Options, Side Which,
                  std::vector<std::string> &Arguments);

/// Changes what no flag reaches.
void adjustInvocation(const FrontendOptions &Options, Side Which,
                      clang::CompilerInvocation &Invocation);

/// Appends consumers that see each declaration before code is made from it.
void addConsumers(const FrontendOptions &Options, Side Which,
                  clang::CompilerInstance &Compiler,
                  std::vector<std::unique_ptr<clang::ASTConsumer>> &Consumers);

/// Returns a consumer that gives \p Generator the code of one side only.
std::unique_ptr<clang::ASTConsumer>
wrapGenerator(Side Which, clang::CompilerInstance &Compiler,
              std::unique_ptr<clang::CodeGenerator> Generator);

/// Edits the module of a file that compiled without errors.
void finishModule(const FrontendOptions &Options, Side Which,
                  clang::CompilerInstance &Compiler,
                  clang::CodeGenerator &Generator);

} // namespace cudaclang::dialect

#endif // CUDACLANG_LIB_FRONTEND_DIALECT_DIALECT_H
