//===- Workspace.h - The jobs and files of one run ------------------------===//

#ifndef CUDACLANG_LIB_DRIVER_WORKSPACE_H
#define CUDACLANG_LIB_DRIVER_WORKSPACE_H

#include "JobGraph.h"
#include "Settings.h"
#include "cudaclang/Support/Files.h"
#include "llvm/ADT/StringSet.h"

namespace cudaclang {

/// Where a job's result goes.
struct Destination {
  std::string Path;
  /// An output appears when all jobs have succeeded; other files at once.
  bool IsOutput = false;
};

/// A file that exists once some jobs have run.
struct Product {
  std::string Path;
  JobList After;
};

class Workspace {
public:
  static llvm::Expected<std::unique_ptr<Workspace>> create(const Settings &S);

  /// A fresh path for an intermediate file of \p Source, like "k.sm_90.cubin".
  std::string intermediate(llvm::StringRef Source, const llvm::Twine &Suffix);

  llvm::Error write(const Destination &To, llvm::StringRef Bytes);

  /// The path at which another program should write \p To.
  llvm::Expected<std::string> pathForProgram(const Destination &To);

  /// Adds a job that copies \p From.
  JobID addCopy(const Product &From, const Destination &To);

  /// Adds a job that runs a program, keeping its standard output in \p Out if
  /// that is given.
  JobID addCommand(Words Command, JobList After, std::string *Out = nullptr);

  /// Adds a job that runs a program in the folder of the intermediate files.
  JobID addLocalCommand(Words Command, JobList After);

  /// Runs a program from within a job.
  llvm::Error runCommand(const Words &Command, llvm::raw_ostream &Log,
                         std::string *Out = nullptr,
                         const std::string &Where = "") const;

  const Settings &S;
  JobGraph Jobs;
  OutputFiles Outputs;

private:
  explicit Workspace(const Settings &S) : S(S) {}
  std::string withOutputNames(std::string Text) const;

  std::optional<TemporaryFolder> Scratch;
  /// Of the intermediate files.
  std::string Folder;
  llvm::StringSet<> UsedNames;
  /// Staged paths, each with the output that it stands for.
  std::vector<std::pair<std::string, std::string>> Staged;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_WORKSPACE_H
