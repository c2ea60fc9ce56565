//===- Unswitch.h - Choose a space once for a whole loop ------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_ADDRESSSPACES_UNSWITCH_H
#define CUDACLANG_LIB_TRANSFORMS_ADDRESSSPACES_UNSWITCH_H

#include "llvm/IR/Instructions.h"

namespace cudaclang {

/// Copies each inner loop that has some of \p Branches on an unchanging
/// condition, so that each copy has one space and its loads can overlap. LLVM
/// does not unswitch on a GPU. Leaves branches on constants behind.
void unswitchLoops(llvm::Function &F,
                   llvm::ArrayRef<llvm::BranchInst *> Branches);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_ADDRESSSPACES_UNSWITCH_H
