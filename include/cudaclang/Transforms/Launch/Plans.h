//===- Plans.h - What the device side tells the host side -----------------===//

#ifndef CUDACLANG_TRANSFORMS_LAUNCH_PLANS_H
#define CUDACLANG_TRANSFORMS_LAUNCH_PLANS_H

#include "cudaclang/Runtime/Mapping.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cudaclang {

/// The variants of one kernel.
struct LaunchPlan {
  explicit LaunchPlan(const llvm::Function &Original)
      : Kernel(Original.getName()), NumParameters(Original.arg_size()) {}

  std::string Kernel;
  unsigned NumParameters;
  /// Entries that take the kernel's arguments and then a runtime::Layout.
  std::vector<std::string> Variants;
  /// In order of preference.
  std::vector<runtime::Mapping> Mappings;
  /// Bitcode for no target in particular, which defines only guardName(), a
  /// runtime::GuardFunction.
  std::string GuardBitcode;

  std::string guardName() const { return Kernel + "$guard"; }
  /// The guard as a module that can be linked with one for \p Host.
  llvm::Expected<std::unique_ptr<llvm::Module>>
  readGuard(const llvm::Module &Host) const;
  bool operator==(const LaunchPlan &Other) const;
};

/// Filled in by FastPathsPass; independent of any LLVMContext.
struct LaunchPlans {
  /// Appended to the names of variants, to keep them apart from those of other
  /// modules that this one may be linked with.
  std::string Suffix;
  std::vector<LaunchPlan> Kernels;

  /// Keeps the plans that \p Other, made for another architecture, has too. One
  /// stub serves all of them.
  void intersect(const LaunchPlans &Other);
};

/// Makes the launch stubs in \p Host choose between their kernels' variants.
/// Returns whether any does; the module then needs lib/Runtime linked in.
llvm::Expected<bool> rewriteLaunchStubs(llvm::Module &Host,
                                        const LaunchPlans &Plans);

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_LAUNCH_PLANS_H
