//===- Planner.h - What a launch stub would consider ----------------------===//

#ifndef CUDACLANG_LIB_HARNESS_COMPILE_PLANNER_H
#define CUDACLANG_LIB_HARNESS_COMPILE_PLANNER_H

#include "../Cpu/Jit.h"
#include "cudaclang/Harness/Binding.h"
#include "cudaclang/Transforms/Launch/Plans.h"

namespace cudaclang::harness {

class Planner {
public:
  /// Compiles the guards of \p Plans, which were made for \p Device.
  llvm::Error load(LaunchPlans Plans, const llvm::Module &Device);

  /// Each reshaped launch that its guard allows, whether or not it would pay.
  llvm::Expected<std::vector<Dispatch>> variants(BoundLaunch &Bound,
                                                 unsigned Multiprocessors);

private:
  LaunchPlans Plans;
  std::optional<cpu::Jit> Guards;
};

} // namespace cudaclang::harness

#endif // CUDACLANG_LIB_HARNESS_COMPILE_PLANNER_H
