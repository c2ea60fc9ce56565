//===- DeviceTarget.cpp - From device IR to PTX for one architecture ------===//

#include "cudaclang/Transforms/DeviceTarget.h"
#include "cudaclang/Support/Remarks.h"
#include "cudaclang/Transforms/DeviceModule.h"
#include "cudaclang/Transforms/Numerics/ScopedAtomics.h"
#include "cudaclang/Transforms/Tuning/BackEndPasses.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace cudaclang;

DeviceTarget::DeviceTarget(DeviceTarget &&) = default;
DeviceTarget::~DeviceTarget() = default;

static const Target &backend() {
  static const Target *NVPTX = [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    // InstCombine sinks arithmetic to its user but leaves the loads that feed
    // it behind, so they all hold registers meanwhile. ptxas, which counts
    // registers, does its own sinking.
    *static_cast<cl::opt<bool> *>(
        cl::getRegisteredOptions().lookup("instcombine-code-sinking")) = false;
    // A device has no library that converts between __int128 and floating
    // point.
    *static_cast<cl::opt<unsigned> *>(
        cl::getRegisteredOptions().lookup("expand-fp-convert-bits")) = 64;
    std::string Ignored;
    return TargetRegistry::lookupTarget(Triple(DeviceTriple), Ignored);
  }();
  return *NVPTX;
}

Expected<DeviceTarget> DeviceTarget::create(StringRef Arch, unsigned PTXVersion,
                                            CodeGenOptLevel Level) {
  std::unique_ptr<MCSubtargetInfo> Known(
      backend().createMCSubtargetInfo(Triple(DeviceTriple), "", ""));
  if (!Known->isCPUStringValid(Arch))
    return createStringError("unknown GPU architecture '" + Arch + "'");
  DeviceTarget Result;
  Result.Machine.reset(backend().createTargetMachine(
      Triple(DeviceTriple), Arch, "+ptx" + utostr(PTXVersion), TargetOptions(),
      std::nullopt, std::nullopt, Level));
  return Result;
}

TargetMachine &DeviceTarget::machine(const Module &M) const {
  // The back end honours the width of each space's pointers, but its only
  // switch for them is a process-wide one that also narrows local pointers,
  // which it then miscompiles in by-value calls.
  struct Layout : TargetMachine {
    static DataLayout &of(TargetMachine &Machine) {
      return const_cast<DataLayout &>(Machine.*&Layout::DL);
    }
  };
  Layout::of(*Machine) = M.getDataLayout();
  return *Machine;
}

/// ptxas reads octal escapes in a file name, but not the \" that LLVM writes.
static std::string escapeFileNames(StringRef PTX) {
  if (!PTX.contains("\\\""))
    return PTX.str();
  std::string Result;
  for (StringRef Line : split(PTX.rtrim('\n'), '\n')) {
    bool NamesFile = Line.ltrim().starts_with(".file");
    for (size_t Index = 0; Index < Line.size(); ++Index) {
      Result += Line[Index];
      if (NamesFile && Line[Index] == '\\' && ++Index < Line.size())
        Result += Line[Index] == '"' ? "042" : Line.substr(Index, 1);
    }
    Result += '\n';
  }
  return Result;
}

Error DeviceTarget::optimize(Module &M, const PipelineOptions &Options) const {
  return runPasses(M, "cudaclang", Options);
}

Error DeviceTarget::runPasses(Module &M, StringRef Pipeline,
                              const PipelineOptions &Defaults,
                              bool VerifyEach) const {
  if (Error E = adoptDeviceModule(M))
    return E;
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager SCCs;
  ModuleAnalysisManager Modules;
  PassInstrumentationCallbacks Callbacks;
  StandardInstrumentations Instruments(M.getContext(), /*DebugLogging=*/false,
                                       VerifyEach);
  Instruments.registerCallbacks(Callbacks, &Modules);

  PassBuilder Builder(&machine(M), PipelineTuningOptions(), std::nullopt,
                      &Callbacks);
  registerPasses(Builder, Defaults);
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(SCCs);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, SCCs, Modules);

  ModulePassManager Passes;
  if (Error E = Builder.parsePassPipeline(Passes, Pipeline))
    return E;
  if (PrintPipelinePasses) {
    Passes.printPipeline(outs(), [&](StringRef Class) {
      StringRef Name = Callbacks.getPassNameForClassName(Class);
      return Name.empty() ? Class : Name;
    });
    outs() << '\n';
    return Error::success();
  }
  Passes.run(M, Modules);
  return checkDiagnostics(M.getContext());
}

Expected<std::string> DeviceTarget::emitPTX(Module &M) const {
  if (Error E = adoptDeviceModule(M))
    return E;
  lowerScopedAtomics(M);
  SmallString<0> Text;
  raw_svector_ostream Stream(Text);
  BackEndPasses Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(M.getTargetTriple()));
  if (machine(M).addPassesToEmitFile(Passes, Stream, nullptr,
                                     CodeGenFileType::AssemblyFile))
    return createStringError("this LLVM cannot emit PTX");
  Passes.run(M);
  if (Error E = checkDiagnostics(M.getContext()))
    return E;
  return escapeFileNames(Text);
}
