//===- Pipeline.cpp - The order of passes for device code -----------------===//

#include "cudaclang/Transforms/Pipeline.h"
#include "Passes.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;
using namespace cudaclang;

/// Makes any front end's module self-contained and legal.
static void addPreparation(ModulePassManager &Passes,
                           const PipelineOptions &Options) {
  if (!Options.Relocatable)
    Passes.addPass(cudaclang::InternalizePass());
  Passes.addPass(GlobalDCEPass());
  Passes.addPass(
      LinkLibDevicePass({Options.LibDevice, Options.FuseMultiplyAdd}));
}

/// Settles how each floating-point operation rounds.
static void addRounding(ModulePassManager &Passes) {
  Passes.addPass(createModuleToFunctionPassAdaptor(RelaxDivisionPass()));
  Passes.addPass(createModuleToFunctionPassAdaptor(ContractPass()));
}

/// Runs on inlined, simplified code whose loops are still rolled.
static void addSpecialization(ModulePassManager &Passes,
                              const PipelineOptions &Options) {
  Passes.addPass(createModuleToFunctionPassAdaptor(UnrollForRegistersPass()));
  // Up to here the fast-path level has changed nothing, and from here on
  // nothing changes rounding, so every level gives the same bits.
  addRounding(Passes);
  Passes.addPass(FastPathsPass(Options.FastPaths));
  Passes.addPass(createModuleToFunctionPassAdaptor(UnrollForLatencyPass()));
}

/// Trades LLVM's canonical forms for those that are cheap on a GPU.
static void addTuning(ModulePassManager &Passes, const PipelineOptions &) {
  FunctionPassManager Tuning;
  Tuning.addPass(ShareReciprocalsPass());
  Passes.addPass(createModuleToFunctionPassAdaptor(std::move(Tuning)));
}

ModulePassManager cudaclang::buildPipeline(PassBuilder &Builder,
                                           const PipelineOptions &Options) {
  ModulePassManager Passes;
  addPreparation(Passes, Options);
  // The back end's nvvm-reflect and thread-index ranges.
  Builder.invokePipelineStartEPCallbacks(Passes, Options.Level);
  if (Options.Level == OptimizationLevel::O0) {
    Passes.addPass(AlwaysInlinerPass(/*InsertLifetime=*/false));
    addRounding(Passes);
    Passes.addPass(GlobalDCEPass());
    return Passes;
  }
  Passes.addPass(ScopeRestrictObjectsPass());
  Passes.addPass(Builder.buildModuleSimplificationPipeline(
      Options.Level, ThinOrFullLTOPhase::None));
  addSpecialization(Passes, Options);
  Passes.addPass(Builder.buildModuleOptimizationPipeline(
      Options.Level, ThinOrFullLTOPhase::None));
  addTuning(Passes, Options);
  return Passes;
}

namespace {

/// Runs a stage on device modules only: clang++ loads a plugin on both sides.
class DeviceStage : public PassInfoMixin<DeviceStage> {
public:
  using Builder = void (*)(ModulePassManager &, const PipelineOptions &);

  DeviceStage(Builder Add, const PipelineOptions &Options) {
    Add(Passes, Options);
  }
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    return M.getTargetTriple().isNVPTX() ? Passes.run(M, Analyses)
                                         : PreservedAnalyses::all();
  }

private:
  ModulePassManager Passes;
};

} // namespace

void cudaclang::extendDefaultPipeline(PassBuilder &Builder,
                                      const PipelineOptions &Options) {
  auto Stage = [Options](DeviceStage::Builder Add) {
    return [Options, Add](ModulePassManager &Passes, OptimizationLevel Level,
                          auto...) {
      if (Level != OptimizationLevel::O0)
        Passes.addPass(DeviceStage(Add, Options));
    };
  };
  Builder.registerPipelineStartEPCallback(Stage(addPreparation));
  Builder.registerOptimizerEarlyEPCallback(Stage(addSpecialization));
  Builder.registerOptimizerLastEPCallback(Stage(addTuning));
}
