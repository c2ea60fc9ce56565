//===- Frontend.cpp - From CUDA source to unoptimised IR ------------------===//

#include "cudaclang/Frontend/Frontend.h"
#include "DescribeKernels.h"
#include "Dialect/Dialect.h"
#include "Execute.h"
#include "HeaderCache/LayerChain.h"
#include "HeaderCache/Printer.h"
#include "Invocation.h"
#include "KernelSymbols.h"
#include "MarkRestrict.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;
using namespace cudaclang;

/// Records for the pipeline what libdevice asks through __nvvm_reflect.
static void addMathFlags(Module &M, const MathOptions &Math) {
  M.setModuleFlag(Module::Override, "nvvm-reflect-prec-sqrt", Math.PreciseSqrt);
  M.setModuleFlag(Module::Override, "nvvm-reflect-prec-div",
                  Math.PreciseDivision);
  M.setModuleFlag(Module::Override, "cudaclang-fast-math", Math.FastIntrinsics);
}

namespace {

class GenerateAction : public ParseAction {
public:
  GenerateAction(const FrontendOptions &Options, Side Which,
                 const LayerChain &Layers, LLVMContext &Context,
                 FrontendResult &Result)
      : ParseAction(Options, Which), Layers(Layers), Context(Context),
        Result(Result) {}

private:
  void addConsumers(clang::CompilerInstance &Compiler,
                    ConsumerList &Consumers) override {
    auto Owner = clang::CreateLLVMCodeGen(Compiler, Options.Input, Context);
    Generator = Owner.get();
    // The name under which a module joins a device link is a hash of this.
    Generator->GetModule()->setSourceFileName(Compiler.getLangOpts().CUID);
    Consumers.push_back(
        dialect::wrapGenerator(Which, Compiler, std::move(Owner)));
  }

  void ExecuteAction() override {
    clang::CompilerInstance &Compiler = getCompilerInstance();
    Layers.resume(Compiler);
    ParseAction::ExecuteAction();
    if (Compiler.getDiagnostics().hasErrorOccurred())
      return;
    Module &M = *Generator->GetModule();
    M.setSourceFileName(Options.Input);
    if (Which == Side::Device) {
      addMathFlags(M, Options.Math);
      markRestrictObjects(M);
    }
    if (Which == Side::Device && Options.DescribeKernels)
      Result.Kernels = describeKernels(*Generator);
    dialect::finishModule(Options, Which, Compiler, *Generator);
    matchKernelSymbols(*Generator, Which);
    Result.Module = Generator->ReleaseModule();
  }

  const LayerChain &Layers;
  LLVMContext &Context;
  FrontendResult &Result;
  clang::CodeGenerator *Generator = nullptr;
};

class PreprocessAction : public clang::PreprocessorFrontendAction {
public:
  explicit PreprocessAction(raw_ostream &Output) : Output(Output) {}

private:
  void ExecuteAction() override {
    clang::CompilerInstance &Compiler = getCompilerInstance();
    clang::PreprocessorOutputOptions Format;
    Format.ShowCPP = true;
    clang::DoPrintPreprocessedInput(Compiler.getPreprocessor(), &Output,
                                    Format);
  }

  raw_ostream &Output;
};

} // namespace

Expected<FrontendResult> cudaclang::compileToIR(const FrontendOptions &Options,
                                                Side Which,
                                                LLVMContext &Context,
                                                raw_ostream &Diagnostics) {
  TimeTraceScope Trace("CompileToIR", Options.Input);
  auto Source = MemoryBuffer::getFile(Options.Input);
  if (!Source)
    return createFileError(Options.Input, Source.getError());
  auto Invocation = createInvocation(Options, Which, Diagnostics);
  if (!Invocation)
    return Invocation.takeError();

  LayerChain Layers = LayerChain::forSource((*Source)->getBuffer(), Options,
                                            Which, **Invocation);
  Layers.printWarnings(Options.Input, Diagnostics);
  FrontendResult Result;
  Result.Invocation = Layers.startFrom(**Invocation);
  // The layers were chosen for these bytes, whatever the file holds by now.
  Result.Invocation->getPreprocessorOpts().addRemappedFile(Options.Input,
                                                           Source->release());
  Result.Dependencies.push_back(
      {sys::path::remove_leading_dotslash(Options.Input).str()});
  Layers.addDependencies(Result.Dependencies);

  GenerateAction Action(Options, Which, Layers, Context, Result);
  if (!execute(Action, Result.Invocation,
               Layers.addImagesTo(vfs::getRealFileSystem()),
               createPrinter(Diagnostics, (*Invocation)->getDiagnosticOpts()),
               Result.Dependencies))
    return make_error<ReportedError>();
  return Result;
}

Expected<std::vector<Dependency>>
cudaclang::preprocess(const FrontendOptions &Options, Side Which,
                      raw_ostream &Output, raw_ostream &Diagnostics) {
  auto Invocation = createInvocation(Options, Which, Diagnostics);
  if (!Invocation)
    return Invocation.takeError();
  PreprocessAction Action(Output);
  std::vector<Dependency> Dependencies;
  if (!execute(Action, *Invocation, vfs::getRealFileSystem(),
               createPrinter(Diagnostics, (*Invocation)->getDiagnosticOpts()),
               Dependencies))
    return make_error<ReportedError>();
  return Dependencies;
}
