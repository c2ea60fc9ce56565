//===- BackEndPasses.h - LLVM's back end, with three changes --------------===//
//
// Machine instructions are not sunk: that moves arithmetic away from the loads
// that feed it, which all hold registers meanwhile.
//
// Just before instruction selection, which sees one block at a time, a 32-bit
// index is extended again beside each 64-bit product or address that uses it.
// The pair then becomes mul.wide, which ptxas fuses with the addition into one
// instruction, in place of two to four.
//
// A switch becomes comparisons, not an indirect branch. ptxas predicates short
// cases, and builds a table of its own where that is better.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_TUNING_BACKENDPASSES_H
#define CUDACLANG_TRANSFORMS_TUNING_BACKENDPASSES_H

#include "llvm/IR/LegacyPassManager.h"

namespace cudaclang {

/// Give this to TargetMachine::addPassesToEmitFile.
class BackEndPasses : public llvm::legacy::PassManager {
public:
  void add(llvm::Pass *P) override;
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_TUNING_BACKENDPASSES_H
