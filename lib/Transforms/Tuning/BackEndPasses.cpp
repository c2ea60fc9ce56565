//===- BackEndPasses.cpp - LLVM's back end, with three changes ------------===//

#include "cudaclang/Transforms/Tuning/BackEndPasses.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/StackProtector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Pass.h"

using namespace llvm;
using namespace cudaclang;

static bool scales(const Instruction &I) {
  return isa<GetElementPtrInst>(I) || I.getOpcode() == Instruction::Mul ||
         (I.getOpcode() == Instruction::Shl && isa<Constant>(I.getOperand(1)));
}

namespace {

struct PrepareSelection : FunctionPass {
  static inline char ID;
  PrepareSelection() : FunctionPass(ID) {}

  StringRef getPassName() const override { return "Prepare for selection"; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesCFG();
  }

  bool runOnFunction(Function &F) override {
    F.addFnAttr("no-jump-tables", "true");
    for (Instruction &I : instructions(F))
      if (scales(I))
        for (Use &Operand : I.operands()) {
          auto *Wide = dyn_cast<CastInst>(Operand);
          if (!isa_and_present<SExtInst, ZExtInst>(Wide) ||
              Wide->getParent() == I.getParent() ||
              !Wide->getSrcTy()->isIntegerTy(32))
            continue;
          Instruction *Copy = Wide->clone();
          Copy->insertBefore(I.getIterator());
          Operand = Copy;
        }
    return true;
  }
};

} // namespace

void BackEndPasses::add(Pass *P) {
  if (P->getPassID() == &MachineSinkingLegacyID) {
    delete P;
    return;
  }
  // The stack protector is the last pass on IR.
  if (P->getPassID() == &StackProtector::ID)
    PassManager::add(new PrepareSelection);
  PassManager::add(P);
}
