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
/// go to the diagnostic handler of the module's context. One thread at a time
/// may use an instance.
class DeviceTarget {
public:
  /// \p Arch is like "sm_90"; \p PTXVersion is like 90 for PTX ISA 9.0.
  static llvm::Expected<DeviceTarget> create(llvm::StringRef Arch,
                                             unsigned PTXVersion);
  DeviceTarget(DeviceTarget &&);
  ~DeviceTarget();

  llvm::TargetMachine &machine() const { return *Machine; }

  /// Runs the whole pipeline, after which \p M is ready for emitPTX.
  llvm::Error optimize(llvm::Module &M, const PipelineOptions &Options) const;

  /// Runs the passes that \p Pipeline names in opt's syntax.
  llvm::Error runPasses(llvm::Module &M, llvm::StringRef Pipeline) const;

  /// Generates code. \p M is good for nothing afterwards.
  llvm::Expected<std::string> emitPTX(llvm::Module &M) const;

private:
  explicit DeviceTarget(std::unique_ptr<llvm::TargetMachine> Machine);

  std::unique_ptr<llvm::TargetMachine> Machine;
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_DEVICETARGET_H
