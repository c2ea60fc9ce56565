//===- Report.h - From samples to speed-ups -------------------------------===//

#ifndef CUDACLANG_BENCH_REPORT_H
#define CUDACLANG_BENCH_REPORT_H

#include "cudaclang/Bench/Measure.h"
#include <optional>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace cudaclang::bench {

/// How a program's output compares with the baseline's.
enum class Agreement {
  /// The same text, and the same bytes copied from the device.
  Identical,
  /// The same text; the bytes are unknown, or vary under the baseline too.
  SameText,
  /// The same text but other bytes, as when rounding differs.
  OtherBits,
  OtherText,
};

/// Neither trial may have failed.
Agreement compareOutput(const Trial &Baseline, const Trial &Other);

struct Figure {
  double Median = 0;
  /// The range of the samples, as a fraction of the median.
  double Spread = 0;
  uint64_t Count = 0;
  /// The baseline's median over this one.
  std::optional<double> Speedup;
};

/// A figure for each compiler that has one.
using Figures = std::vector<std::optional<Figure>>;

/// One section of one program.
struct Row {
  std::string Program;
  std::string Section;
  Figures Total;
  std::map<std::string, Figures> Kernels;
  std::vector<std::optional<Agreement>> Output;
};

struct Failure {
  std::string Program;
  std::string Compiler;
  std::string Reason;
};

struct Report {
  Words Compilers;
  std::string Device;
  /// Whether the figures are times of kernels rather than of compilers.
  bool OfKernels;
  std::vector<Row> Rows;
  std::vector<Failure> Failures;

  Report(const Comparison &C, bool OfKernels);

  /// The geometric mean of a compiler's speed-ups, in one section or in all.
  std::optional<double>
  meanSpeedup(size_t Compiler,
              std::optional<llvm::StringRef> Section = std::nullopt) const;

  void printTable(llvm::raw_ostream &OS, bool WithKernels) const;
  void printJSON(llvm::raw_ostream &OS) const;
};

} // namespace cudaclang::bench

#endif // CUDACLANG_BENCH_REPORT_H
