//===- LaunchStride.h - Loops that step by the size of the block or grid --===//

#ifndef CUDACLANG_LIB_TRANSFORMS_TUNING_LAUNCHSTRIDE_H
#define CUDACLANG_LIB_TRANSFORMS_TUNING_LAUNCHSTRIDE_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

namespace cudaclang {

/// Whether \p Counter, in the header of its loop, advances by a multiple of
/// blockDim.x or gridDim.x. Such a loop often runs once.
inline bool stridesByLaunch(llvm::PHINode &Counter,
                            llvm::ScalarEvolution &Evolution) {
  using namespace llvm;
  auto IsLaunchWidth = [](const SCEV *S) {
    const auto *Leaf = dyn_cast<SCEVUnknown>(S);
    const auto *Call =
        Leaf ? dyn_cast<IntrinsicInst>(Leaf->getValue()) : nullptr;
    return Call && is_contained({Intrinsic::nvvm_read_ptx_sreg_ntid_x,
                                 Intrinsic::nvvm_read_ptx_sreg_nctaid_x},
                                Call->getIntrinsicID());
  };
  if (!Counter.getType()->isIntegerTy())
    return false;
  const auto *Steps = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(&Counter));
  return Steps &&
         SCEVExprContains(Steps->getStepRecurrence(Evolution), IsLaunchWidth);
}

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_TUNING_LAUNCHSTRIDE_H
