//===- ForwardParameters.h - Read by-value parameters in place ------------===//
//
// Why:      passing a kernel's struct on by value copies it, and one run-time
//           index then sends the whole copy to local memory. Parameter memory
//           can be indexed as it is.
// Before:   memcpy(%copy, %plan, 240)
//           %p = getelementptr float, ptr %copy, i32 %k
// After:    %p = getelementptr float, ptr %plan, i32 %k
// Sound if: nothing writes the parameter, and all that is ever written to the
//           copy is the parameter's own bytes at one displacement. A few other
//           values at constant offsets, as in a closure, become selects.
// Order:    after inlining.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_ADDRESSSPACES_FORWARDPARAMETERS_H
#define CUDACLANG_TRANSFORMS_ADDRESSSPACES_FORWARDPARAMETERS_H

#include "llvm/IR/PassManager.h"

namespace cudaclang {

class ForwardParametersPass
    : public llvm::PassInfoMixin<ForwardParametersPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_ADDRESSSPACES_FORWARDPARAMETERS_H
