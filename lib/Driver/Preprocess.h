//===- Preprocess.h - The jobs of -E and -M for a CUDA file ---------------===//

#ifndef CUDACLANG_LIB_DRIVER_PREPROCESS_H
#define CUDACLANG_LIB_DRIVER_PREPROCESS_H

#include "Workspace.h"

namespace cudaclang {

class PreprocessedUnit {
public:
  /// Adds a job for each architecture and one for the host.
  PreprocessedUnit(Workspace &Work, const Input &Source,
                   const FrontendOptions &Frontend);
  PreprocessedUnit(const PreprocessedUnit &) = delete;

  /// As with nvcc, the device side for the oldest architecture. A compiler
  /// cache takes that text for all of the input, so it ends with a hash of the
  /// other sides, and with line markers for headers that only they read.
  std::string text() const;

  std::vector<Dependency> dependencies() const;

private:
  struct Reading {
    std::string Text;
    std::vector<Dependency> Files;
  };
  std::vector<Reading> Readings;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_PREPROCESS_H
