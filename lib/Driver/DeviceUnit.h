//===- DeviceUnit.h - From one file with device code to its output --------===//
//
// For an object, the jobs are these, the upper row once for each architecture:
//
//   parse device --> optimise --> emit PTX --> ptxas --> fatbinary --.
//                 /            \                                      v
//   parse host --'              '--> optimise and emit host code --> embed
//
// Both sides are in hand before either is optimised, so that launch sites can
// guide the device's passes and the kernels' variants can shape the launches.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_DRIVER_DEVICEUNIT_H
#define CUDACLANG_LIB_DRIVER_DEVICEUNIT_H

#include "Commands.h"
#include "Workspace.h"
#include "cudaclang/Support/Remarks.h"
#include "cudaclang/Transforms/DeviceTarget.h"
#include "cudaclang/Transforms/Launch/Plans.h"
#include <deque>

namespace cudaclang {

/// The jobs for a CUDA, IR, PTX or cubin file, and what they hand each other.
class DeviceUnit {
public:
  DeviceUnit(Workspace &Work, Input Source, FrontendOptions Frontend)
      : Work(Work), S(Work.S), Source(std::move(Source)),
        Frontend(std::move(Frontend)) {}

  /// Adds the jobs that make \p Make, which is PTX or later, and returns the
  /// last.
  JobID plan(Goal Make, const Destination &To);

  /// These have their answers once the jobs have run.
  std::vector<Dependency> dependencies() const;
  llvm::ArrayRef<KernelSignature> kernels() const;
  Explanation explanation() const;

private:
  /// One side of the file, in a context of its own.
  struct Translation {
    std::unique_ptr<llvm::LLVMContext> Context;
    FrontendResult Result;
  };
  struct DeviceSide : Translation {
    const DeviceCode *Code;
    std::optional<DeviceTarget> Target;
    PipelineOptions Options;
    LaunchPlans Plans;
    /// The kernels that were given a fast path.
    llvm::StringSet<> MustNotSpill;
    Explanation Report;
    /// Where --keep puts the IR.
    std::string ParsedPath, OptimizedPath;
  };

  Job makeJob(
      llvm::StringRef Step, llvm::StringRef Arch, JobList After,
      llvm::unique_function<llvm::Error(llvm::raw_ostream &)> Run) const;
  std::string intermediateFor(const DeviceCode &Code,
                              llvm::StringRef Suffix) const;
  Product copySource(llvm::StringRef Suffix) const;
  Product planPTX(const DeviceCode &Code, Goal Make, const Destination &To);
  JobList planImages(const DeviceCode &Code, Goal Make,
                     std::vector<Image> &Images);
  JobID planObject(const Product &Fatbin, const Destination &To);

  llvm::Error parse(Translation &Into, Side Which, llvm::StringRef Arch,
                    llvm::raw_ostream &Log) const;
  llvm::Error parseHost(llvm::raw_ostream &Log);
  llvm::Error optimizeDevice(DeviceSide &Device, Goal Make,
                             llvm::raw_ostream &Log);
  /// May run a second time, while the host side is being compiled.
  llvm::Error runPipeline(DeviceSide &Device, LaunchPlans &Plans,
                          llvm::raw_ostream &Log) const;
  llvm::Error emitPTX(DeviceSide &Device, const Destination &To,
                      llvm::raw_ostream &Log);
  llvm::Error assemble(DeviceSide &Device, const Destination &PTX,
                       llvm::ArrayRef<Words> Commands, llvm::raw_ostream &Log);
  /// Says whether any launch stub changed.
  llvm::Expected<bool> installVariants();
  llvm::Error compileHost(llvm::raw_ostream &Log);
  llvm::Error embed(llvm::StringRef Fatbin, const Destination &To);
  void release(Translation &Side) const;

  Workspace &Work;
  const Settings &S;
  Input Source;
  FrontendOptions Frontend;

  std::deque<DeviceSide> Devices;
  Translation Host;
  LaunchHints Hints;
  llvm::SmallVector<char, 0> HostObject;
  /// Empty unless an object is being made.
  JobList HostParsed;
  JobList DevicesOptimized;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_DEVICEUNIT_H
