//===- Pipeline.cpp - The order of passes for device code -----------------===//
//
// Our passes come in stages, which the plugin hangs on the extension points of
// LLVM's pipeline. buildPipeline puts them between a choice of LLVM's passes:
// it leaves out what serves CPUs alone, and optimises only what survives
// inlining.
//
//===----------------------------------------------------------------------===//

#include "cudaclang/Transforms/Pipeline.h"
#include "Passes.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/ArgumentPromotion.h"
#include "llvm/Transforms/IPO/ConstantMerge.h"
#include "llvm/Transforms/IPO/DeadArgumentElimination.h"
#include "llvm/Transforms/IPO/ElimAvailExtern.h"
#include "llvm/Transforms/IPO/FunctionAttrs.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/GlobalOpt.h"
#include "llvm/Transforms/IPO/SCCP.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/AlignmentFromAssumptions.h"
#include "llvm/Transforms/Scalar/DivRemPairs.h"
#include "llvm/Transforms/Scalar/DropUnnecessaryAssumes.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InferAlignment.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopDeletion.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Scalar/LowerConstantIntrinsics.h"
#include "llvm/Transforms/Scalar/LowerExpectIntrinsic.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace cudaclang;

/// Runs \p Each in turn on one function after another.
template <typename Manager, typename... PassTypes>
static void addFunctionPasses(Manager &Passes, PassTypes &&...Each) {
  FunctionPassManager Sequence;
  (Sequence.addPass(std::forward<PassTypes>(Each)), ...);
  if constexpr (std::is_same_v<Manager, ModulePassManager>)
    Passes.addPass(createModuleToFunctionPassAdaptor(std::move(Sequence)));
  else
    Passes.addPass(createCGSCCToFunctionPassAdaptor(std::move(Sequence)));
}

static SROAPass sroa() { return SROAPass(SROAOptions::ModifyCFG); }

static auto licm() {
  return createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()),
                                         /*UseMemorySSA=*/true);
}

//===----------------------------------------------------------------------===//
// Our stages
//===----------------------------------------------------------------------===//

/// Makes any front end's module self-contained and legal.
static void addPreparation(ModulePassManager &Passes,
                           const PipelineOptions &Options) {
  if (!Options.Relocatable)
    Passes.addPass(cudaclang::InternalizePass());
  Passes.addPass(GlobalDCEPass());
  Passes.addPass(PlaceGlobalsPass(Options.Spaces));
  Passes.addPass(LegalizeNamesPass());
  Passes.addPass(
      LinkLibDevicePass({Options.LibDevice, Options.FuseMultiplyAdd}));
  // From here on, no pass can carry a value across a barrier.
  Passes.addPass(ConfineNoAliasPass());
}

/// Keeps what the source says and SROA would lose.
static void addSourceFacts(ModulePassManager &Passes, const PipelineOptions &) {
  Passes.addPass(ScopeRestrictObjectsPass());
  addFunctionPasses(Passes, WidenCopiesPass(CopyKinds::Vectors));
}

/// Runs on inlined code, and sharpens alias analysis for the scalar passes.
static void addInference(ModulePassManager &Passes, const PipelineOptions &) {
  addFunctionPasses(Passes, ForwardParametersPass());
  Passes.addPass(ResolveSpacesPass({/*Final=*/false}));
  Passes.addPass(PropagateRestrictPass());
}

/// Settles how each floating-point operation rounds.
static void addRounding(ModulePassManager &Passes) {
  addFunctionPasses(Passes, RelaxDivisionPass(), ContractPass());
}

/// Runs on inlined, simplified code whose loops are still rolled.
static void addSpecialization(ModulePassManager &Passes,
                              const PipelineOptions &Options) {
  Passes.addPass(ExpandSharedTablesPass());
  addFunctionPasses(Passes, ForwardParametersPass(),
                    WidenCopiesPass(CopyKinds::Settled), sroa(),
                    CountBitsPass(), FoldPowersOfTwoPass(),
                    UnrollForRegistersPass(), PromoteTablesPass());
  Passes.addPass(ResolveSpacesPass({/*Final=*/false}));
  Passes.addPass(MarkReadOnlyPass());
  Passes.addPass(AlignSharedPass());
  // Up to here the fast-path level has changed nothing, and from here on
  // nothing changes rounding, so every level gives the same bits.
  addRounding(Passes);
  Passes.addPass(FastPathsPass(Options.FastPaths));
  addFunctionPasses(Passes, MergeConditionsPass(), UnrollForLatencyPass(),
                    FoldPowersOfTwoPass());
}

/// Trades LLVM's canonical forms for those that are cheap on a GPU. No
/// InstCombine or sinking may follow.
static void addTuning(ModulePassManager &Passes, const PipelineOptions &) {
  Passes.addPass(ExpandSharedTablesPass());
  addFunctionPasses(Passes, PromoteTablesPass(),
                    WidenCopiesPass(CopyKinds::All), FuseSignsPass(),
                    WidenArithmeticPass(), ShareReciprocalsPass());
  Passes.addPass(ResolveSpacesPass());
  addFunctionPasses(Passes, SplitGEPPass(), EarlyCSEPass(), licm(),
                    KeepStridedIndicesPass(), ReadSizesFirstPass());
}

//===----------------------------------------------------------------------===//
// LLVM's passes
//===----------------------------------------------------------------------===//

/// Nearly all device functions vanish here, so each gets only the cheap passes
/// that the inliner needs to judge it.
static void addInlining(ModulePassManager &Passes) {
  addFunctionPasses(Passes, LowerExpectIntrinsicPass(), SimplifyCFGPass(),
                    sroa(), EarlyCSEPass());
  // A call that stays forces arguments into local memory and hides their
  // address spaces. The back end scales this to about 9,000 instructions.
  constexpr int Threshold = 4000;
  ModuleInlinerWrapperPass Inliner(
      getInlineParams(Threshold),
      /*MandatoryFirst=*/false,
      {ThinOrFullLTOPhase::None, InlinePass::CGSCCInliner},
      InliningAdvisorMode::Default,
      /*MaxDevirtIterations=*/4);
  addFunctionPasses(Inliner.getPM(), WidenCopiesPass(CopyKinds::Vectors),
                    sroa(), EarlyCSEPass(), SimplifyCFGPass(),
                    ScopeParametersPass());
  Passes.addPass(std::move(Inliner));
  Passes.addPass(EliminateAvailableExternallyPass());
  Passes.addPass(GlobalDCEPass());
  Passes.addPass(IPSCCPPass(IPSCCPOptions(/*AllowFuncSpec=*/false)));
  Passes.addPass(GlobalOptPass());
  addFunctionPasses(Passes, InstCombinePass());
}

static void addSimplification(ModulePassManager &Passes, PassBuilder &Builder,
                              OptimizationLevel Level) {
  CGSCCPassManager CalleesFirst;

  addFunctionPasses(CalleesFirst, LowerConstantIntrinsicsPass(),
                    Builder.buildFunctionSimplificationPipeline(
                        Level, ThinOrFullLTOPhase::None),
                    DropUnnecessaryAssumesPass());
  CalleesFirst.addPass(PostOrderFunctionAttrsPass());
  // A struct passed by reference would be in local memory.
  CalleesFirst.addPass(ArgumentPromotionPass(/*MaxElements=*/16));
  Passes.addPass(
      createModuleToPostOrderCGSCCPassAdaptor(std::move(CalleesFirst)));
  Passes.addPass(DeadArgumentEliminationPass());
  Passes.addPass(GlobalOptPass());
}

/// A thread has no vector unit, so loops are only unrolled.
static void addOptimization(ModulePassManager &Passes,
                            OptimizationLevel Level) {
  LoopPassManager Shape;
  Shape.addPass(LoopRotatePass());
  Shape.addPass(LoopDeletionPass());
  auto Switches = SimplifyCFGOptions()
                      .convertSwitchRangeToICmp(true)
                      .convertSwitchToArithmetic(true);
  addFunctionPasses(Passes, createFunctionToLoopPassAdaptor(std::move(Shape)),
                    InstCombinePass(),
                    SimplifyCFGPass(SimplifyCFGOptions(Switches)
                                        .forwardSwitchCondToPhi(true)
                                        .convertSwitchToLookupTable(true)
                                        .needCanonicalLoops(false)
                                        .hoistCommonInsts(true)
                                        .sinkCommonInsts(true)),
                    LoopUnrollPass(LoopUnrollOptions(Level.getSpeedupLevel())),
                    SROAPass(SROAOptions::PreserveCFG), InferAlignmentPass(),
                    InstCombinePass(), licm(), AlignmentFromAssumptionsPass(),
                    DivRemPairsPass(),
                    SimplifyCFGPass(Switches.speculateUnpredictables(true)));
}

ModulePassManager cudaclang::buildPipeline(PassBuilder &Builder,
                                           const PipelineOptions &Options) {
  ModulePassManager Passes;
  addPreparation(Passes, Options);
  // The back end's nvvm-reflect and thread-index ranges.
  Builder.invokePipelineStartEPCallbacks(Passes, Options.Level);
  if (Options.Level == OptimizationLevel::O0) {
    Passes.addPass(AlwaysInlinerPass(/*InsertLifetime=*/false));
    Passes.addPass(ExpandSharedTablesPass());
    addRounding(Passes);
    Passes.addPass(GlobalDCEPass());
    return Passes;
  }
  addSourceFacts(Passes, Options);
  addInlining(Passes);
  addInference(Passes, Options);
  addSimplification(Passes, Builder, Options.Level);
  addSpecialization(Passes, Options);
  addOptimization(Passes, Options.Level);
  addTuning(Passes, Options);
  Passes.addPass(GlobalDCEPass());
  Passes.addPass(ConstantMergePass());
  return Passes;
}

//===----------------------------------------------------------------------===//
// The plugin
//===----------------------------------------------------------------------===//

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

/// LLVM's pipeline inlines and simplifies in one go, so what our inference
/// finds comes too late for its scalar passes.
static void addLateInference(ModulePassManager &Passes,
                             const PipelineOptions &Options) {
  addFunctionPasses(Passes, ScopeParametersPass());
  addInference(Passes, Options);
  addFunctionPasses(Passes, EarlyCSEPass(/*UseMemorySSA=*/true),
                    InstCombinePass(), licm());
}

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
  Builder.registerPipelineStartEPCallback(Stage(addSourceFacts));
  Builder.registerPipelineStartEPCallback(
      Stage([](ModulePassManager &Passes, const PipelineOptions &) {
        addFunctionPasses(Passes, ScopeParametersPass());
      }));
  Builder.registerOptimizerEarlyEPCallback(Stage(addLateInference));
  Builder.registerOptimizerEarlyEPCallback(Stage(addSpecialization));
  Builder.registerOptimizerLastEPCallback(Stage(addTuning));
}
