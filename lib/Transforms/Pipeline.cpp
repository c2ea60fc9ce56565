//===- Pipeline.cpp - The order of passes for device code -----------------===//

#include "cudaclang/Transforms/Pipeline.h"
#include "cudaclang/Transforms/FastPaths/FastPaths.h"
#include "cudaclang/Transforms/Numerics/Contract.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace cudaclang;

/// Runs on inlined, simplified code whose loops are still rolled.
static void addSpecialization(ModulePassManager &Passes,
                              const PipelineOptions &Options) {
  // Up to here the fast-path level has changed nothing, and from here on
  // nothing changes rounding, so every level gives the same bits.
  Passes.addPass(createModuleToFunctionPassAdaptor(ContractPass()));
  Passes.addPass(FastPathsPass(Options.FastPaths));
}

ModulePassManager cudaclang::buildPipeline(PassBuilder &Builder,
                                           const PipelineOptions &Options) {
  if (Options.Level == OptimizationLevel::O0)
    return Builder.buildO0DefaultPipeline(Options.Level);
  ModulePassManager Passes;
  Passes.addPass(Builder.buildModuleSimplificationPipeline(
      Options.Level, ThinOrFullLTOPhase::None));
  addSpecialization(Passes, Options);
  Passes.addPass(Builder.buildModuleOptimizationPipeline(
      Options.Level, ThinOrFullLTOPhase::None));
  return Passes;
}

void cudaclang::extendDefaultPipeline(PassBuilder &Builder) {
  Builder.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        addSpecialization(Passes, {});
      });
}

void cudaclang::registerPasses(PassBuilder &Builder) {
  using Elements = ArrayRef<PassBuilder::PipelineElement>;
  Builder.registerPipelineParsingCallback(
      [&Builder](StringRef Name, ModulePassManager &Passes, Elements) {
        if (Name == "cudaclang<O3>") {
          Passes.addPass(buildPipeline(Builder, {}));
          return true;
        }
#define MODULE_PASS(NAME, CLASS)                                               \
  if (Name == NAME) {                                                          \
    Passes.addPass(CLASS());                                                   \
    return true;                                                               \
  }
#define FUNCTION_PASS(NAME, CLASS)                                             \
  if (Name == NAME) {                                                          \
    Passes.addPass(createModuleToFunctionPassAdaptor(CLASS()));                \
    return true;                                                               \
  }
#include "PassRegistry.def"
        return false;
      });
}
