//===- DeviceTarget.cpp - From device IR to PTX for one architecture ------===//

#include "cudaclang/Transforms/DeviceTarget.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace cudaclang;

DeviceTarget::DeviceTarget(std::unique_ptr<TargetMachine> Machine)
    : Machine(std::move(Machine)) {}
DeviceTarget::DeviceTarget(DeviceTarget &&) = default;
DeviceTarget::~DeviceTarget() = default;

Expected<DeviceTarget> DeviceTarget::create(StringRef Arch,
                                            unsigned PTXVersion) {
  static const Triple NVPTX("nvptx64-nvidia-cuda");
  static const Target *Backend = [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    std::string Ignored;
    return TargetRegistry::lookupTarget(NVPTX, Ignored);
  }();
  return DeviceTarget(std::unique_ptr<TargetMachine>(
      Backend->createTargetMachine(NVPTX, Arch, "+ptx" + utostr(PTXVersion),
                                   TargetOptions(), std::nullopt, std::nullopt,
                                   CodeGenOptLevel::Aggressive)));
}

/// Runs on \p M the passes that \p Build adds.
static Error
runPipeline(Module &M, TargetMachine &Machine,
            function_ref<Error(PassBuilder &, ModulePassManager &)> Build) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager SCCs;
  ModuleAnalysisManager Modules;
  PassBuilder Builder(&Machine);
  registerPasses(Builder);
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(SCCs);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, SCCs, Modules);

  ModulePassManager Passes;
  if (Error E = Build(Builder, Passes))
    return E;
  Passes.run(M, Modules);
  return Error::success();
}

Error DeviceTarget::optimize(Module &M, const PipelineOptions &Options) const {
  return runPipeline(M, *Machine,
                     [&](PassBuilder &Builder, ModulePassManager &Passes) {
                       Passes = buildPipeline(Builder, Options);
                       return Error::success();
                     });
}

Error DeviceTarget::runPasses(Module &M, StringRef Pipeline) const {
  return runPipeline(M, *Machine,
                     [&](PassBuilder &Builder, ModulePassManager &Passes) {
                       return Builder.parsePassPipeline(Passes, Pipeline);
                     });
}

Expected<std::string> DeviceTarget::emitPTX(Module &M) const {
  SmallString<0> Text;
  raw_svector_ostream Stream(Text);
  legacy::PassManager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(M.getTargetTriple()));
  if (Machine->addPassesToEmitFile(Passes, Stream, nullptr,
                                   CodeGenFileType::AssemblyFile))
    return createStringError("this LLVM cannot emit PTX");
  Passes.run(M);
  return std::string(Text);
}
