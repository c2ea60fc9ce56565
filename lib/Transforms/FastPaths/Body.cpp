//===- Body.cpp - Scratch copies of a kernel's body -----------------------===//

#include "Body.h"
#include "cudaclang/Analysis/Kernel/Geometry.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/IndVarSimplify.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LCSSA.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;
using namespace cudaclang;

Body::Body(Function &Original, FunctionAnalysisManager &Analyses, Type *Extra,
           Contents Fill)
    : Analyses(Analyses) {
  LLVMContext &Context = Original.getContext();
  SmallVector<Type *> Parameters(Original.getFunctionType()->params());
  if (Extra)
    Parameters.push_back(PointerType::getUnqual(Context));
  Copy = Function::Create(
      FunctionType::get(Original.getReturnType(), Parameters, false),
      GlobalValue::ExternalLinkage, Original.getName() + ".copy",
      Original.getParent());
  Copy->setCallingConv(Original.getCallingConv());
  Copy->setAttributes(Original.getAttributes());
  if (Extra)
    Copy->addParamAttrs(
        Original.arg_size(),
        AttrBuilder(Context)
            .addByValAttr(Extra)
            .addAlignmentAttr(Original.getDataLayout().getABITypeAlign(Extra))
            .addAttribute(Attribute::ReadOnly)
            .addAttribute(DeviceOnlyAttribute));
  // Shared, not cloned: the blocks end up where the source lines belong.
  Copy->setSubprogram(Original.getSubprogram());
  if (Fill == Empty)
    return;
  ValueToValueMapTy Map;
  for (auto [Old, New] : zip(Original.args(), Copy->args())) {
    New.setName(Old.getName());
    Map[&Old] = &New;
  }
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock &Block : Original)
    Map[&Block] = Blocks.emplace_back(CloneBasicBlock(&Block, Map, "", Copy));
  remapInstructionsInBlocks(Blocks, Map);
}

Body::~Body() {
  Analyses.clear(*Copy, Copy->getName());
  Copy->eraseFromParent();
}

void Body::changed() const {
  Analyses.invalidate(*Copy, PreservedAnalyses::none());
}

void Body::simplify() const {
  FunctionPassManager Passes;
  Passes.addPass(
      InstCombinePass(InstCombineOptions().setVerifyFixpoint(false)));
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Passes.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()),
                                                 /*UseMemorySSA=*/true));
  changed();
  Passes.run(*Copy, Analyses);
}

void Body::unrollConstantLoops() const {
  LoopPassManager LoopPasses;
  LoopPasses.addPass(IndVarSimplifyPass());
  LoopPasses.addPass(LoopFullUnrollPass(/*OptLevel=*/3));
  FunctionPassManager Passes;
  Passes.addPass(createFunctionToLoopPassAdaptor(std::move(LoopPasses)));
  Passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  Passes.run(*Copy, Analyses);
}

void Body::prepareLoops() const {
  FunctionPassManager Passes;
  Passes.addPass(LoopSimplifyPass());
  Passes.addPass(LCSSAPass());
  Passes.run(*Copy, Analyses);
}

BasicBlock *Body::spliceInto(Function &Host) {
  Analyses.clear(*Copy, Copy->getName());
  BasicBlock *First = &Copy->getEntryBlock();
  for (auto [Old, New] : zip(Copy->args(), Host.args()))
    Old.replaceAllUsesWith(&New);
  Host.splice(Host.end(), Copy);
  // Outside the entry block they would be allocated at run time.
  BasicBlock &Entry = Host.getEntryBlock();
  if (First != &Entry)
    for (Instruction &I : make_early_inc_range(*First))
      if (auto *Slot = dyn_cast<AllocaInst>(&I);
          Slot && isa<Constant>(Slot->getArraySize()))
        Slot->moveBefore(Entry, Entry.begin());
  return First;
}
