//===- FastPaths.cpp - Faster bodies behind run-time checks ---------------===//

#include "cudaclang/Transforms/FastPaths/FastPaths.h"
#include "../Launch/Reshape.h"
#include "CostModel.h"
#include "Explainer.h"
#include "Version.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "cudaclang/Analysis/Synchronization.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;
using namespace cudaclang;

static constexpr char PassName[] = "cudaclang-fast-paths";

/// Whether a block could be waiting at \p I for another block. All must then
/// stay resident, which more registers might prevent.
static bool mayWaitForOtherBlocks(const Instruction &I) {
  switch (classifySync(I)) {
  case SyncKind::None:
  case SyncKind::WarpExchange:
  case SyncKind::Barrier:
    return false;
  case SyncKind::Atomic:
    return !I.use_empty();
  case SyncKind::Volatile:
    return !isa<LoadInst, StoreInst>(I) ||
           memoryOf(getLoadStorePointerOperand(&I)) != Memory::Private;
  case SyncKind::Call:
    return !is_contained({"vprintf", "__assertfail"},
                         cast<CallBase>(I).getCalledOperand()->getName());
  case SyncKind::Fence:
  case SyncKind::Assembly:
    return true;
  }
  llvm_unreachable("every kind is handled");
}

static bool isEligible(Function &Kernel, const FastPathOptions &Options) {
  Explainer Explain(PassName, Kernel);
  auto Decline = [&](const DebugLoc &Where, const Twine &Reason) {
    Explain.declined("Ineligible", Where, "no fast path: " + Reason);
    return false;
  };
  if (Kernel.hasOptNone())
    return Decline({}, "it is not to be optimised");
  if (Kernel.getInstructionCount() > MaxKernelInstructions)
    return Decline({}, "it is too large to copy");
  if (any_of(Kernel, [](const BasicBlock &B) { return B.hasAddressTaken(); }))
    return Decline({}, "it takes the address of a label");
  for (const Instruction &I : instructions(Kernel)) {
    if (mayWaitForOtherBlocks(I))
      return Decline(I.getDebugLoc(),
                     "it contains " + describe(classifySync(I)) +
                         ", through which blocks may wait for each other");
    if (const auto *Call = dyn_cast<CallBase>(&I);
        Call && Call->cannotDuplicate())
      return Decline(I.getDebugLoc(), "it has a call that cannot be copied");
  }
  return true;
}

PreservedAnalyses FastPathsPass::run(Module &M,
                                     ModuleAnalysisManager &ModuleAnalyses) {
  if (Options.Level == FastPathLevel::Off)
    return PreservedAnalyses::all();
  FunctionAnalysisManager &Analyses =
      ModuleAnalyses.getResult<FunctionAnalysisManagerModuleProxy>(M)
          .getManager();

  SmallVector<Function *> Kernels;
  for (Function &F : M)
    if (isKernel(F) && !F.isDeclaration() &&
        !F.hasFnAttribute(FastPathAttribute))
      Kernels.push_back(&F);

  for (Function *Kernel : Kernels) {
    TimeTraceScope Timer("FastPaths", Kernel->getName());
    if (!isEligible(*Kernel, Options))
      continue;
    bool HasVariants = Options.Level == FastPathLevel::All && Options.Plans &&
                       addVariants(*Kernel, Options, Analyses);
    if (Options.Spills.lookup(Kernel->getName()) > 1) {
      Explainer(PassName, *Kernel)
          .declined("Spills", {}, "no fast path: ptxas would spill registers");
    } else if (addFastPaths(*Kernel, Options, HasVariants, Analyses)) {
      Kernel->addFnAttr(FastPathAttribute);
      Analyses.invalidate(*Kernel, PreservedAnalyses::none());
    }
  }
  return Kernels.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
