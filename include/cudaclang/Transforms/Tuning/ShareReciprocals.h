//===- ShareReciprocals.h - Divide many times for the price of once -------===//
//
// Why:      a GPU has no integer divider. A quotient costs about 20
//           instructions in 32 bits and 80 in 64, and ptxas seldom moves any of
//           them out of a loop.
// Before:   loop: %q = udiv i32 %n, %d
// After:          %z = udiv i32 -1, %d          ; once
//           loop: %e = mulhi %n, %z             ; the quotient, or one less
//                 %q = %e + (%n - %e * %d >= %d)
//           Remainders likewise; signed operations divide the magnitudes.
// Sound if: always. With N bits, z > 2^N / d - 1 and n < 2^N give
//           n / d - 1 < n z / 2^N <= n / d. The early division is by at least
//           1, so it is defined on paths that did not divide.
// Declines: constant divisors, which the back end handles, and divisors that
//           are not expected to be used often enough.
// Order:    last, since it hides the division from other analyses. The back end
//           lets a quotient and its remainder share their work.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_TUNING_SHARERECIPROCALS_H
#define CUDACLANG_TRANSFORMS_TUNING_SHARERECIPROCALS_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class ShareReciprocalsPass : public llvm::PassInfoMixin<ShareReciprocalsPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_TUNING_SHARERECIPROCALS_H
