//===- ReadSizesFirst.cpp - Read the block size before the block index ----===//

#include "cudaclang/Transforms/Tuning/ReadSizesFirst.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace cudaclang;

static bool readsBlockSize(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && is_contained({Intrinsic::nvvm_read_ptx_sreg_ntid_x,
                               Intrinsic::nvvm_read_ptx_sreg_ntid_y,
                               Intrinsic::nvvm_read_ptx_sreg_ntid_z},
                              Call->getIntrinsicID());
}

PreservedAnalyses ReadSizesFirstPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  bool Changed = false;
  for (BasicBlock &Block : F)
    for (Instruction &I : make_early_inc_range(Block))
      if (readsBlockSize(I) && I.getIterator() != Block.getFirstInsertionPt()) {
        I.moveBefore(Block.getFirstInsertionPt());
        Changed = true;
      }
  return Changed ? PreservedAnalyses::none().preserveSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
