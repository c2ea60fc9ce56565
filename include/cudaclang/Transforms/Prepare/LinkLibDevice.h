//===- LinkLibDevice.h - Supply the math library --------------------------===//
//
// Why:      NVPTX has no instruction for most of libm. NVIDIA ships it as
//           bitcode, of which a module needs a few functions or none.
// Before:   %y = call double @llvm.exp.f64(double %x)
// After:    %y = call double @__nv_exp(double %x)
//           define internal double @__nv_exp(double %a) { ... }
// Order:    first: libdevice needs nvvm-reflect, and its callers the inliner.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_PREPARE_LINKLIBDEVICE_H
#define CUDACLANG_TRANSFORMS_PREPARE_LINKLIBDEVICE_H

#include "llvm/IR/PassManager.h"
#include <string>

namespace cudaclang {

struct LibDeviceOptions {
  /// If empty, the installed toolkit's is used when needed.
  std::string Path;
  /// Lets libdevice's products and sums fuse, as nvcc's -fmad=true does.
  bool FuseMultiplyAdd = true;
};

class LinkLibDevicePass : public llvm::PassInfoMixin<LinkLibDevicePass> {
public:
  explicit LinkLibDevicePass(LibDeviceOptions Options = {})
      : Options(std::move(Options)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  LibDeviceOptions Options;
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_PREPARE_LINKLIBDEVICE_H
