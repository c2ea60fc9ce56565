//===- Batch.h - Run a loop's iterations in batches -----------------------===//
//
// Why:      a loop that loads, computes and stores one element at a time waits
//           out the memory's latency in every iteration.
// Before:   do { s += a[j] * x[j]; } while (++j < n);
// After:    if (checks) {
//             while (a + j is not aligned) one iteration;
//             while (n - j >= 32) { 16 vector loads; 32 multiply-adds; }
//             while (n - j >= 8)  {  4 vector loads;  8 multiply-adds; }
//           }
//           what is left, by the original loop
// Sound if: the checks of Streams.h hold. Every load issued is one that the
//           loop would have issued, and the arithmetic keeps its order. A batch
//           whose gather would read what the loop writes hands over, before it
//           has any effect, to the original loop.
// Declines: loops that synchronise, exit early or scatter; those that the user
//           has unrolled or forbidden to unroll.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_FASTPATHS_BATCH_H
#define CUDACLANG_LIB_TRANSFORMS_FASTPATHS_BATCH_H

#include "Body.h"
#include "CostModel.h"
#include "Explainer.h"
#include "llvm/IR/IRBuilder.h"

namespace cudaclang {

/// Gathers, for a kernel's prologue, whether any loop is likely to run in
/// batches. It is only a forecast: each loop has its own checks.
struct BatchForecast {
  llvm::IRBuilderBase &Builder;
  llvm::Value *Likely = nullptr;
};

/// Batches the innermost loops of \p Fast and returns how many it did.
unsigned batchLoops(const Body &Fast, const BatchBudget &Budget,
                    const Explainer &Explain,
                    BatchForecast *Forecast = nullptr);

/// Metadata for a latch that has LLVM unroll its loop exactly \p Count times.
llvm::MDNode *unrolledLoopID(llvm::LLVMContext &Context, unsigned Count);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_FASTPATHS_BATCH_H
