//===- KeepStridedIndices.cpp - No pointers for a loop that runs once -----===//

#include "cudaclang/Transforms/Tuning/KeepStridedIndices.h"
#include "LaunchStride.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace cudaclang;

PreservedAnalyses
KeepStridedIndicesPass::run(Function &F, FunctionAnalysisManager &Analyses) {
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  bool Changed = false;
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    for (PHINode &Counter : L->getHeader()->phis()) {
      BasicBlock *Latch = L->getLoopLatch();
      if (!Latch || !stridesByLaunch(Counter, Evolution))
        continue;
      IRBuilder<> B(Latch->getTerminator());
      Counter.setIncomingValueForBlock(
          Latch, B.CreateFreeze(Counter.getIncomingValueForBlock(Latch)));
      Changed = true;
    }
  return Changed ? PreservedAnalyses::none().preserveSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
