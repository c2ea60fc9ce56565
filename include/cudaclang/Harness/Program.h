//===- Program.h - Device code that is ready to run -----------------------===//

#ifndef CUDACLANG_HARNESS_PROGRAM_H
#define CUDACLANG_HARNESS_PROGRAM_H

#include "cudaclang/Harness/Binding.h"
#include <set>

namespace cudaclang::harness {

struct RunOptions {
  /// How many more times to run the kernel on a GPU, to time it.
  unsigned TimedRuns = 0;
  /// On the CPU, run the blocks in order and look for threads that share an
  /// element of a buffer which one of them writes, with no barrier between
  /// them. Locks and fences are not understood.
  bool InOrder = false;
  /// Drop what the kernel prints on a GPU, as another run shows it.
  bool Quiet = false;
};

struct GpuFigures {
  /// Of the timed runs, in seconds, shortest first.
  std::vector<double> Times;
  int Registers = 0;
  int LocalBytes = 0;
  /// The share of a multiprocessor's threads that this launch can fill.
  double Occupancy = 0;
};

struct RunReport {
  /// What the kernel's printf wrote, on the CPU.
  std::string Printed;
  /// The sides of the guard that ran; not known on a GPU.
  bool TookFastPath = false, TookOriginalPath = false;
  /// Threads raced; two of them wrote. Known only when run in order.
  bool Raced = false, WritesRaced = false;
  /// Threads took turns, rather than each running to its end.
  bool Interleaved = false;
  /// The names of the variants that ran.
  std::set<std::string> Variants;
  /// Wall time on the CPU.
  double Seconds = 0;
  std::optional<GpuFigures> Gpu;
};

/// One module on one device.
class Executable {
public:
  virtual ~Executable() = default;
  /// Leaves the results in the launch's buffers. Each run finds the module's
  /// variables as they were when it was loaded.
  virtual llvm::Expected<RunReport> run(BoundLaunch &Bound, const Dispatch &How,
                                        const RunOptions &Options) = 0;
};

enum class Build { Optimized, Unoptimized };

/// The builds of one source for one device, each made when first asked for.
class Program {
public:
  Program(Interface Names, std::string Device)
      : Names(std::move(Names)), Device(std::move(Device)) {}
  virtual ~Program() = default;

  const Interface &interface() const { return Names; }
  /// The name of the GPU; empty for the CPU.
  llvm::StringRef gpuName() const { return Device; }

  llvm::Expected<Executable &> executable(Build Which) {
    std::unique_ptr<Executable> &Slot = Built[unsigned(Which)];
    if (!Slot)
      if (llvm::Error E = build(Which).moveInto(Slot))
        return E;
    return *Slot;
  }

  /// Each way in which the optimised build may reshape \p Bound.
  virtual llvm::Expected<std::vector<Dispatch>>
  variants(BoundLaunch &Bound) = 0;

private:
  virtual llvm::Expected<std::unique_ptr<Executable>> build(Build Which) = 0;

  Interface Names;
  std::string Device;
  std::unique_ptr<Executable> Built[2];
};

} // namespace cudaclang::harness

#endif // CUDACLANG_HARNESS_PROGRAM_H
