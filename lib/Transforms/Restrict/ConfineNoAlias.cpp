//===- ConfineNoAlias.cpp - Keep noalias from crossing barriers -----------===//

#include "cudaclang/Analysis/NVPTX.h"
#include "cudaclang/Analysis/Synchronization.h"
#include "cudaclang/Transforms/Restrict/Parameters.h"
#include "cudaclang/Transforms/Restrict/ScopeRestrictObjects.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace cudaclang;

static void confineParameters(Function &F, const Instruction &Witness) {
  bool Changed = false;
  for (Argument &Parameter : F.args())
    if (Parameter.hasNoAliasAttr() && !Parameter.hasByValAttr()) {
      Parameter.removeAttr(Attribute::NoAlias);
      Parameter.addAttr(Attribute::get(F.getContext(), RestrictAttribute));
      Changed |= !Parameter.hasStructRetAttr();
    }
  if (Changed)
    OptimizationRemarkEmitter(&F).emit([&] {
      return OptimizationRemarkAnalysis(RestrictPassName, "Confined", &Witness)
             << "restrict moves no access across "
             << describe(classifySync(Witness))
             << ", where other threads may see it";
    });
}

static void confineInstruction(Instruction &I) {
  I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
  I.setMetadata(LLVMContext::MD_noalias, nullptr);
  if (auto *Call = dyn_cast<CallBase>(&I))
    for (unsigned Index : seq(Call->arg_size()))
      Call->removeParamAttr(Index, Attribute::NoAlias);
}

/// A device function's scopes hold for one call. Declaring them keeps that
/// visible when the function is inlined into a loop.
static void declareScopes(Function &F) {
  SetVector<Metadata *> Undeclared;
  SmallPtrSet<Metadata *, 8> Declared;
  for (Instruction &I : instructions(F))
    if (auto *Declaration = dyn_cast<NoAliasScopeDeclInst>(&I))
      Declared.insert_range(Declaration->getScopeList()->operands());
    else if (MDNode *Scopes = I.getMetadata(LLVMContext::MD_alias_scope))
      Undeclared.insert_range(Scopes->operands());
  for (Metadata *Scope : Undeclared)
    if (!Declared.contains(Scope))
      IRBuilder<>(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
          .CreateNoAliasScopeDeclaration(MDNode::get(F.getContext(), Scope));
}

/// The restrict members of a kernel's parameter are the same for every thread,
/// so they promise more than their scopes will say.
static void keepRestrictMembers(Function &Kernel) {
  for (Argument &Parameter : Kernel.args())
    if (Attribute Mark = Parameter.getAttributes().getAttribute(RestrictMark);
        Mark.isValid())
      Parameter.addAttr(Attribute::get(Kernel.getContext(), RestrictAttribute,
                                       Mark.getValueAsString()));
}

PreservedAnalyses ConfineNoAliasPass::run(Module &M, ModuleAnalysisManager &) {
  SynchronizationInfo Sync(M);
  for (Function &F : M) {
    if (const Instruction *Witness = Sync.witness(F)) {
      confineParameters(F, *Witness);
      for (Instruction &I : instructions(F))
        if (Sync.ordersMemory(I))
          confineInstruction(I);
    }
    if (isKernel(F))
      keepRestrictMembers(F);
    else
      declareScopes(F);
  }
  return PreservedAnalyses::none();
}
