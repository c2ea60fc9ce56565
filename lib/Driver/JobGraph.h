//===- JobGraph.h - Steps that run in parallel and report in order --------===//

#ifndef CUDACLANG_LIB_DRIVER_JOBGRAPH_H
#define CUDACLANG_LIB_DRIVER_JOBGRAPH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cudaclang {

using JobID = size_t;
using JobList = std::vector<JobID>;

struct Job {
  /// For the time trace, like "ptxas".
  std::string Name;
  /// The line that -v shows.
  std::string Description;
  /// Jobs that must succeed first. They were added earlier.
  JobList After;
  /// Runs on a thread of its own, writing its diagnostics to the stream.
  llvm::unique_function<llvm::Error(llvm::raw_ostream &)> Run;
};

/// What is printed does not depend on timing: it is what running the jobs one
/// by one until the first failure would print, less repeated diagnostics.
class JobGraph {
public:
  JobID add(Job New);

  /// Prints each job's description.
  void describe(llvm::raw_ostream &OS) const;

  /// Runs at most \p Threads jobs at once, or as many as there are cores if
  /// that is 0, and no more than make's job server allows. Earlier jobs start
  /// first.
  llvm::Error run(unsigned Threads, bool Verbose, llvm::raw_ostream &OS);

private:
  std::vector<Job> Jobs;
};

/// Confines this thread, and the programs that it starts, to the core it is on.
void keepThreadToOneCore();

/// The shortest event in a time trace, in microseconds.
inline constexpr unsigned TraceGranularity = 100;

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_JOBGRAPH_H
