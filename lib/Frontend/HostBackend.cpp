//===- HostBackend.cpp - From a host module to an object file -------------===//
//
// This is Clang's own back end, so -O, -march, -fPIC and -g mean what they do
// there. The object does not wait for the device image.
//
//===----------------------------------------------------------------------===//

#include "cudaclang/Frontend/Frontend.h"
#include "clang/CodeGen/BackendUtil.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace cudaclang;

namespace {

/// Turns the back end's complaints, mostly about inline assembly, into Clang's.
class BackendDiagnostics : public DiagnosticHandler {
public:
  explicit BackendDiagnostics(clang::DiagnosticsEngine &Engine)
      : Engine(Engine) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() != DS_Error)
      return true;
    std::string Message;
    raw_string_ostream Stream(Message);
    DiagnosticPrinterRawOStream Printer(Stream);
    Info.print(Printer);
    Engine.Report(Engine.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
        << StringRef(Message).rtrim();
    return true;
  }

private:
  clang::DiagnosticsEngine &Engine;
};

} // namespace

/// Optimises the module or, given \p Object, only emits it there.
static Error runBackend(FrontendResult &Host,
                        std::unique_ptr<raw_pwrite_stream> Object,
                        raw_ostream &Diagnostics) {
  Module &M = *Host.Module;
  clang::CompilerInstance Compiler(Host.Invocation);
  Compiler.createVirtualFileSystem();
  auto *Printer = new clang::TextDiagnosticPrinter(
      Diagnostics, Compiler.getDiagnosticOpts());
  Printer->setPrefix(M.getSourceFileName());
  Compiler.createDiagnostics(Printer);

  LLVMContext &Context = M.getContext();
  std::unique_ptr<DiagnosticHandler> Previous = Context.getDiagnosticHandler();
  Context.setDiagnosticHandler(
      std::make_unique<BackendDiagnostics>(Compiler.getDiagnostics()));
  clang::CodeGenOptions &Options = Compiler.getCodeGenOpts();
  Options.DisableLLVMPasses = Object != nullptr;
  clang::BackendAction Action =
      Object ? clang::Backend_EmitObj : clang::Backend_EmitNothing;
  std::string Layout = M.getDataLayoutStr();
  clang::emitBackendOutput(Compiler, Options, Layout, &M, Action,
                           Compiler.getVirtualFileSystemPtr(),
                           std::move(Object));
  Context.setDiagnosticHandler(std::move(Previous));
  if (Compiler.getDiagnostics().hasErrorOccurred())
    return make_error<ReportedError>();
  return Error::success();
}

/// Keeps the empty device image alone in its section, with no sanitizer's
/// padding, and apart from other empty constants.
static void protectImage(Module &Host) {
  GlobalVariable *Wrapper = Host.getNamedGlobal("__cuda_fatbin_wrapper");
  if (!Wrapper)
    return;
  auto *Image = cast<GlobalVariable>(Wrapper->getInitializer()->getOperand(2));
  appendToCompilerUsed(Host, Image);
  Image->setNoSanitizeMetadata();
  Wrapper->setNoSanitizeMetadata();
}

/// GCC, which compiles host code under nvcc, does not unroll a loop of unknown
/// length without a pragma, nor copy a public function into a place in `main`
/// that runs once. LLVM does both, which costs much time and gains little.
static void limitGrowthAsGCCDoes(Module &Host) {
  LLVMContext &Context = Host.getContext();
  MDNode *NoRuntimeUnrolling = MDNode::get(
      Context, MDString::get(Context, "llvm.loop.unroll.runtime.disable"));
  for (Function &F : Host) {
    if (F.isDeclaration())
      continue;
    DominatorTree Dominators(F);
    LoopInfo Loops(Dominators);
    for (Loop *L : Loops.getLoopsInPreorder())
      if (hasUnrollTransformation(L) == TM_Unspecified)
        L->setLoopID(makePostTransformationMetadata(Context, L->getLoopID(), {},
                                                    {NoRuntimeUnrolling}));
    if (F.getName() != "main")
      continue;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && !Loops.getLoopFor(I.getParent()))
        if (Function *Callee = Call->getCalledFunction();
            Callee && Callee->size() > 1 && Callee->hasExternalLinkage() &&
            !Callee->hasFnAttribute(Attribute::AlwaysInline))
          Call->setIsNoInline();
  }
}

Error cudaclang::optimizeHostModule(FrontendResult &Host,
                                    raw_ostream &Diagnostics) {
  protectImage(*Host.Module);
  if (Host.Invocation->getCodeGenOpts().OptimizationLevel)
    limitGrowthAsGCCDoes(*Host.Module);
  return runBackend(Host, nullptr, Diagnostics);
}

Error cudaclang::emitHostObject(FrontendResult &Host,
                                SmallVectorImpl<char> &Object,
                                raw_ostream &Diagnostics) {
  return runBackend(Host, std::make_unique<raw_svector_ostream>(Object),
                    Diagnostics);
}
