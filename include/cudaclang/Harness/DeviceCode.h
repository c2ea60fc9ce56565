//===- DeviceCode.h - From source or IR to a Program ----------------------===//

#ifndef CUDACLANG_HARNESS_DEVICECODE_H
#define CUDACLANG_HARNESS_DEVICECODE_H

#include "cudaclang/Harness/Gpu.h"
#include "cudaclang/Transforms/Pipeline.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace cudaclang::harness {

class Planner;

/// A bug to put into the optimised code, to show that testing would find one.
enum class Sabotage {
  None,
  /// Each fast path runs whatever its guard says.
  ForceGuards,
  /// Stores through a kernel's parameters are made in the shared space.
  WrongAddressSpace
};

struct CompileOptions {
  /// A .ll or .bc file, or else CUDA source.
  std::string Input;
  /// -D, -U, -I and -std= flags.
  std::vector<std::string> Flags;
  std::string Arch = "sm_90";
  /// Of the GPU that launches are reshaped for; an H100's by default.
  unsigned Multiprocessors = 132;
  FastPathLevel FastPaths = FastPathLevel::All;
  /// A pipeline in opt's syntax, to run in place of the whole one.
  std::string Passes;
  /// Decide which products are fused before the two builds part, so that they
  /// must give the same bits.
  bool FixContraction = false;
  Sabotage Bug = Sabotage::None;
};

/// The device side of one file, before any optimisation.
class DeviceCode {
public:
  static llvm::Expected<std::unique_ptr<DeviceCode>>
  load(CompileOptions Options);

  ~DeviceCode();

  /// A program that can run \p Launches. This object must outlive it.
  llvm::Expected<std::unique_ptr<Program>>
  forCpu(llvm::ArrayRef<Launch> Launches, bool Checks);

  /// PTX for a GPU, with the unoptimised build if contraction is fixed.
  llvm::Expected<Package> pack(llvm::ArrayRef<Launch> Launches);

  /// The IR that the back end would get.
  llvm::Expected<std::unique_ptr<llvm::Module>> build(Build Which);

  /// As Program::variants, once the optimised IR has been built.
  llvm::Expected<std::vector<Dispatch>> variants(BoundLaunch &Bound);

private:
  explicit DeviceCode(CompileOptions Options);
  llvm::Error read();
  llvm::Error addHints(const Launch &From);
  llvm::Error runPasses(llvm::Module &M, llvm::StringRef Passes);

  CompileOptions Options;
  PipelineOptions Pipeline;
  unsigned PTXVersion = 90;
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> Source;
  Interface Names;
  std::unique_ptr<Planner> Reshaper;
};

/// Writes what Package::read reads.
void writePackage(const Package &Contents, llvm::raw_ostream &OS);

} // namespace cudaclang::harness

#endif // CUDACLANG_HARNESS_DEVICECODE_H
