//===- Dialect.cpp - Where nvcc's language differs from Clang's -----------===//

#include "Dialect.h"
#include "clang/CodeGen/ModuleBuilder.h"

using namespace cudaclang;

void dialect::addArguments(const FrontendOptions &Options, Side Which,
                           std::vector<std::string> &Arguments) {
  Arguments.insert(Arguments.end(),
                   {"-include", "__clang_cuda_runtime_wrapper.h"});
}

void dialect::adjustInvocation(const FrontendOptions &Options, Side Which,
                               clang::CompilerInvocation &Invocation) {}

void dialect::attachToPreprocessor(const FrontendOptions &Options, Side Which,
                                   clang::CompilerInstance &Compiler) {}

void dialect::addConsumers(
    const FrontendOptions &Options, Side Which,
    clang::CompilerInstance &Compiler,
    std::vector<std::unique_ptr<clang::ASTConsumer>> &Consumers) {}

void dialect::finishModule(const FrontendOptions &Options, Side Which,
                           clang::CompilerInstance &Compiler, llvm::Module &M) {
}

std::unique_ptr<clang::ASTConsumer>
dialect::wrapGenerator(Side Which, clang::CompilerInstance &Compiler,
                       std::unique_ptr<clang::CodeGenerator> Generator) {
  return Generator;
}

void dialect::finishModule(const FrontendOptions &Options, Side Which,
                           clang::CompilerInstance &Compiler,
                           clang::CodeGenerator &Generator) {}
