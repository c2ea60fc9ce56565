//===- CountBits.h - Turn bit-counting loops into one instruction ---------===//
//
// Why:      every GPU counts bits in one instruction, but the back end does not
//           say so, and LLVM then keeps the loop, on which a warp diverges.
// Before:   do { x &= x - 1; ++n; } while (x);
// After:    n += max(popcount(x), 1)
// Sound if: always: each trip clears one bit. The loop only gets a counter
//           that ends it on the same trip, and LLVM's own passes do the rest.
// Declines: loops that use x for anything else, which a counter would slow.
// Order:    on rotated loops, before unrolling.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_TUNING_COUNTBITS_H
#define CUDACLANG_TRANSFORMS_TUNING_COUNTBITS_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class CountBitsPass : public llvm::PassInfoMixin<CountBitsPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_TUNING_COUNTBITS_H
