//===- DeviceTarget.h - From device IR to PTX for one architecture --------===//

#ifndef CUDACLANG_TRANSFORMS_DEVICETARGET_H
#define CUDACLANG_TRANSFORMS_DEVICETARGET_H

#include "cudaclang/Transforms/Pipeline.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <string>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace cudaclang {

/// Optimises and emits device modules. Errors in the user's code and remarks
/// go to the diagnostic handler of the module's context; such an error is then
/// returned as a ReportedError. One thread at a time may use an instance.
class DeviceTarget {
public:
  /// \p Arch is like "sm_90"; \p PTXVersion is like 90 for PTX ISA 9.0. With
  /// \p Level None, as for -G, the back end does not optimise either.
  static llvm::Expected<DeviceTarget>
  create(llvm::StringRef Arch, unsigned PTXVersion,
         llvm::CodeGenOptLevel Level = llvm::CodeGenOptLevel::Aggressive);
  DeviceTarget(DeviceTarget &&);
  ~DeviceTarget();

  /// Runs the whole pipeline, after which \p M is ready for emitPTX.
  llvm::Error optimize(llvm::Module &M, const PipelineOptions &Options) const;

  /// Runs the passes that \p Pipeline names in opt's syntax. \p Defaults hold
  /// where a pass is given no parameters.
  llvm::Error runPasses(llvm::Module &M, llvm::StringRef Pipeline,
                        const PipelineOptions &Defaults = {},
                        bool VerifyEach = false) const;

  /// Generates code. \p M is good for nothing afterwards.
  llvm::Expected<std::string> emitPTX(llvm::Module &M) const;

  /// The back end, set to the data layout of \p M.
  llvm::TargetMachine &machine(const llvm::Module &M) const;

private:
  DeviceTarget() = default;

  std::unique_ptr<llvm::TargetMachine> Machine;
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_DEVICETARGET_H
