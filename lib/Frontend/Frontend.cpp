//===- Frontend.cpp - From CUDA source to unoptimised IR ------------------===//

#include "cudaclang/Frontend/Frontend.h"
#include "Dialect/Dialect.h"
#include "Invocation.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Frontend/Utils.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;
using namespace cudaclang;

char DiagnosedError::ID;

void DiagnosedError::log(raw_ostream &OS) const { OS << "compilation failed"; }

std::error_code DiagnosedError::convertToErrorCode() const {
  return inconvertibleErrorCode();
}

/// Records for the pipeline what libdevice asks through __nvvm_reflect.
static void addMathFlags(Module &M, const MathOptions &Math) {
  M.setModuleFlag(Module::Override, "nvvm-reflect-prec-sqrt", Math.PreciseSqrt);
  M.setModuleFlag(Module::Override, "nvvm-reflect-prec-div",
                  Math.PreciseDivision);
  M.setModuleFlag(Module::Override, "cudaclang-fast-math", Math.FastIntrinsics);
}

namespace {

class DependencyList : public clang::DependencyCollector {
public:
  bool needSystemDependencies() override { return true; }

  void maybeAddDependency(StringRef Path, bool FromModule, bool IsSystem,
                          bool IsModuleFile, bool IsMissing) override {
    if (sawDependency(Path, FromModule, IsSystem, IsModuleFile, IsMissing) &&
        !IsMissing && addDependency(Path))
      Files.push_back({Path.str(), IsSystem});
  }

  std::vector<Dependency> Files;
};

class GenerateAction : public clang::ASTFrontendAction {
public:
  GenerateAction(const FrontendOptions &Options, Side Which,
                 LLVMContext &Context, FrontendResult &Result)
      : Options(Options), Which(Which), Context(Context), Result(Result) {}

private:
  bool BeginSourceFileAction(clang::CompilerInstance &Compiler) override {
    dialect::attachToPreprocessor(Options, Which, Compiler);
    return ASTFrontendAction::BeginSourceFileAction(Compiler);
  }

  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &Compiler, StringRef) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> Consumers;
    dialect::addConsumers(Options, Which, Compiler, Consumers);
    auto Owner = clang::CreateLLVMCodeGen(Compiler, Options.Input, Context);
    Generator = Owner.get();
    // The name under which a module joins a device link is a hash of this.
    Generator->GetModule()->setSourceFileName(Compiler.getLangOpts().CUID);
    Consumers.push_back(std::move(Owner));
    return std::make_unique<clang::MultiplexConsumer>(std::move(Consumers));
  }

  void EndSourceFileAction() override {
    clang::CompilerInstance &Compiler = getCompilerInstance();
    if (Compiler.getDiagnostics().hasErrorOccurred())
      return;
    Module &M = *Generator->GetModule();
    M.setSourceFileName(Options.Input);
    if (Which == Side::Device)
      addMathFlags(M, Options.Math);
    dialect::finishModule(Options, Which, Compiler, M);
    Result.Module = Generator->ReleaseModule();
  }

  const FrontendOptions &Options;
  Side Which;
  LLVMContext &Context;
  FrontendResult &Result;
  clang::CodeGenerator *Generator = nullptr;
};

class PreprocessAction : public clang::PreprocessorFrontendAction {
public:
  PreprocessAction(const FrontendOptions &Options, Side Which,
                   raw_ostream &Output)
      : Options(Options), Which(Which), Output(Output) {}

private:
  void ExecuteAction() override {
    clang::CompilerInstance &Compiler = getCompilerInstance();
    dialect::attachToPreprocessor(Options, Which, Compiler);
    clang::PreprocessorOutputOptions Format;
    Format.ShowCPP = true;
    clang::DoPrintPreprocessedInput(Compiler.getPreprocessor(), &Output,
                                    Format);
  }

  const FrontendOptions &Options;
  Side Which;
  raw_ostream &Output;
};

} // namespace

static Expected<std::vector<Dependency>>
execute(clang::FrontendAction &Action,
        std::shared_ptr<clang::CompilerInvocation> Invocation,
        raw_ostream &Diagnostics) {
  clang::CompilerInstance Compiler(std::move(Invocation));
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics(new clang::TextDiagnosticPrinter(
      Diagnostics, Compiler.getDiagnosticOpts()));
  Compiler.setVerboseOutputStream(std::make_unique<raw_null_ostream>());
  auto Dependencies = std::make_shared<DependencyList>();
  Compiler.addDependencyCollector(Dependencies);
  if (!Compiler.ExecuteAction(Action))
    return make_error<DiagnosedError>();
  return std::move(Dependencies->Files);
}

Expected<FrontendResult> cudaclang::compileToIR(const FrontendOptions &Options,
                                                Side Which,
                                                LLVMContext &Context,
                                                raw_ostream &Diagnostics) {
  TimeTraceScope Trace("CompileToIR", Options.Input);
  FrontendResult Result;
  if (Error E = createInvocation(Options, Which, Diagnostics)
                    .moveInto(Result.Invocation))
    return E;
  GenerateAction Action(Options, Which, Context, Result);
  if (Error E = execute(Action, Result.Invocation, Diagnostics)
                    .moveInto(Result.Dependencies))
    return E;
  return Result;
}

Expected<std::vector<Dependency>>
cudaclang::preprocess(const FrontendOptions &Options, Side Which,
                      raw_ostream &Output, raw_ostream &Diagnostics) {
  auto Invocation = createInvocation(Options, Which, Diagnostics);
  if (!Invocation)
    return Invocation.takeError();
  PreprocessAction Action(Options, Which, Output);
  return execute(Action, std::move(*Invocation), Diagnostics);
}
