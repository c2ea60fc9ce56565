//===- Cpu.h - Running device IR on the CPU -------------------------------===//
//
// The IR that the NVPTX back end would get is lowered to calls into a small
// model of a GPU and compiled for the host. docs/harness.md says what the model
// covers and what is checked.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_HARNESS_CPU_H
#define CUDACLANG_HARNESS_CPU_H

#include "cudaclang/Harness/Program.h"

namespace llvm {
class Module;
} // namespace llvm

namespace cudaclang::harness {

struct CpuOptions {
  /// The entries that will be launched. What only other kernels use is dropped,
  /// and so need not be something that the CPU can run.
  std::vector<std::string> Entries;
  bool Checks = true;
  /// Whether the optimiser may have widened loads.
  bool IsOptimized = true;
  /// Compile sooner and run slower.
  bool Quick = false;
};

/// Fails, naming the operation, if a kernel uses what the model lacks. \p M is
/// good for nothing afterwards.
llvm::Expected<std::unique_ptr<Executable>>
compileForCpu(llvm::Module &M, const CpuOptions &Options);

} // namespace cudaclang::harness

#endif // CUDACLANG_HARNESS_CPU_H
