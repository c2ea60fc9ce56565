//===- Measure.h - Building programs and timing them ----------------------===//

#ifndef CUDACLANG_BENCH_MEASURE_H
#define CUDACLANG_BENCH_MEASURE_H

#include "cudaclang/Bench/Suite.h"
#include "cudaclang/Support/Toolkit.h"
#include <cstdint>
#include <map>

namespace cudaclang::bench {

struct Timing {
  double Seconds = 0;
  uint64_t Count = 0;
};

/// The time of each kernel, by name.
using Section = std::map<std::string, Timing>;

/// One run of a program, or of a compiler.
struct Sample {
  /// Each call of cudaProfilerStart begins a section, numbered from 1. A run of
  /// a compiler has the sections "wall" and "cpu".
  std::map<std::string, Section> Sections;
  /// Standard output.
  std::string Text;
  /// A digest of the bytes copied from the device; empty if there were none.
  std::string Copies;
  std::string Device;
};

/// One program under one compiler.
struct Trial {
  std::vector<Sample> Samples;
  /// Why it did not build or run; empty if it did.
  std::string Failure;
};

struct Comparison {
  std::vector<Program> Programs;
  /// The first is the baseline.
  std::vector<Compiler> Compilers;
  /// Indexed by program, then by compiler.
  std::vector<std::vector<Trial>> Trials;
};

struct MeasureOptions {
  Toolkit CUDA;
  /// The folder that holds this tool.
  std::string ToolDir;
  /// An absolute path. Executables are WorkDir/PROGRAM/COMPILER.
  std::string WorkDir;
  /// Keeps the executables already in WorkDir.
  bool Reuse = false;
  unsigned Runs = 5;
  unsigned Jobs = 1;
  /// For each command; 0 for no limit.
  unsigned TimeoutSeconds = 0;
};

/// Builds each program with each compiler. What fails is noted in its trial; an
/// error is returned only if no trial could succeed.
llvm::Error buildPrograms(Comparison &C, const MeasureOptions &Options);

/// Runs what was built and times its kernels.
llvm::Error timeKernels(Comparison &C, const MeasureOptions &Options);

/// Repeats, and times, the builds that succeeded, one at a time.
void timeCompilers(Comparison &C, MeasureOptions Options);

} // namespace cudaclang::bench

#endif // CUDACLANG_BENCH_MEASURE_H
