//===- Session.h - Running launches and judging them ----------------------===//

#ifndef CUDACLANG_HARNESS_SESSION_H
#define CUDACLANG_HARNESS_SESSION_H

#include "cudaclang/Harness/Program.h"

namespace cudaclang::harness {

struct SessionOptions {
  /// Demand the same bits from unoptimised and optimised code.
  bool Compare = false;
  /// Whether the program was built with the CPU's checks.
  bool Checked = true;
  unsigned TimedRuns = 0;
  /// See RunOptions.
  bool InOrder = false;
  /// Compare again with misaligned, identical and overlapping buffers.
  bool Vary = false;
  /// Where to write the buffers.
  std::string OutputDirectory;
  /// The OutputDirectory of an earlier run, which the buffers must match.
  std::string EarlierDirectory;
  std::optional<Tolerance> EarlierTolerance;
};

/// A fault in unoptimised code, for which the source or the launch is to blame.
class SourceFault : public llvm::ErrorInfo<SourceFault, llvm::StringError> {
public:
  static char ID;
  explicit SourceFault(llvm::Error Cause)
      : ErrorInfo(llvm::toString(std::move(Cause)),
                  llvm::inconvertibleErrorCode()) {}
};

/// Runs one launch, writing no files.
llvm::Expected<RunReport> checkLaunch(Program &Code, const Launch &Description,
                                      const SessionOptions &Options);

/// Runs each launch and prints a line for each that passes. Output files are
/// written only if all of them do.
llvm::Error runLaunches(Program &Code, llvm::ArrayRef<Launch> Launches,
                        const SessionOptions &Options, llvm::raw_ostream &OS);

} // namespace cudaclang::harness

#endif // CUDACLANG_HARNESS_SESSION_H
