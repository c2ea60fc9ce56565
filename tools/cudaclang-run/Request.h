//===- Request.h - The options that need no compiler ----------------------===//

#ifndef CUDACLANG_TOOLS_CUDACLANG_RUN_REQUEST_H
#define CUDACLANG_TOOLS_CUDACLANG_RUN_REQUEST_H

#include "cudaclang/Harness/Session.h"
#include "llvm/Support/CommandLine.h"

namespace cudaclang::harness {

llvm::cl::OptionCategory &runOptions();

/// What the command line and its launch file ask for.
struct Request {
  /// Its Source is what to run.
  LaunchFile File;
  SessionOptions Session;

  /// Call this after the command line has been parsed.
  static llvm::Expected<Request> read();

  /// Whether the code is PTX, a cubin or a pack.
  bool isCompiled() const;
  /// Runs such code on the GPU.
  llvm::Error runCompiled() const;
};

} // namespace cudaclang::harness

#endif // CUDACLANG_TOOLS_CUDACLANG_RUN_REQUEST_H
