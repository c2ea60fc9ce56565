//===- UnrollForLatency.h - Unroll inner loops as a GPU wants -------------===//
//
// Why:      a warp issues in order, so only the loads of one loop body can be
//           in flight together, and the loop's own counting takes issue slots.
// Before:   an innermost loop.
// After:    no loop, if its trip count is constant and the result is modest;
//           otherwise several iterations in each trip. With a run-time count
//           that is four; sixteen and then four for a tiny body; two for a
//           larger one that stores. LLVM's eight leave short loops wholly in
//           the slow remainder.
// Sound if: always. A loop with a barrier or warp operation gets no remainder.
// Declines: loops that the user or an earlier pass has decided on, and those
//           whose trip count takes a division, which often run once.
// Order:    after the fast paths, which need rolled loops.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_TUNING_UNROLLFORLATENCY_H
#define CUDACLANG_TRANSFORMS_TUNING_UNROLLFORLATENCY_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class UnrollForLatencyPass : public llvm::PassInfoMixin<UnrollForLatencyPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_TUNING_UNROLLFORLATENCY_H
