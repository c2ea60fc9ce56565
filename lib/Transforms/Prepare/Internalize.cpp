//===- Internalize.cpp - Hide what only this module can use ---------------===//

#include "cudaclang/Transforms/Prepare/Internalize.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;

static bool isVisibleToHost(const GlobalValue &Symbol) {
  if (const auto *F = dyn_cast<Function>(&Symbol))
    return cudaclang::isKernel(*F);
  const auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
  if (!Variable || Variable->getAddressSpace() == cudaclang::SharedSpace)
    return false;
  // Vtables and the constants of templates belong to device code alone.
  return !(Variable->isConstant() && Variable->isDiscardableIfUnused());
}

PreservedAnalyses cudaclang::InternalizePass::run(Module &M,
                                                  ModuleAnalysisManager &) {
  return internalizeModule(M, isVisibleToHost) ? PreservedAnalyses::none()
                                               : PreservedAnalyses::all();
}
