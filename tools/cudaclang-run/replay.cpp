//===- replay.cpp - cudaclang-replay: run compiled kernels ----------------===//
//
// The half of cudaclang-run that needs no LLVM installed.
//
//===----------------------------------------------------------------------===//

#include "Request.h"
#include "cudaclang/Support/Diagnostics.h"
#include "cudaclang/Support/Tool.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

static Error run() {
  Expected<Request> Asked = Request::read();
  if (!Asked)
    return Asked.takeError();
  if (!Asked->isCompiled())
    return createStringError("'" + Asked->File.Source +
                             "' is not compiled; give the .pack file that "
                             "cudaclang-run --pack makes of it");
  return Asked->runCompiled();
}

int main(int Argc, char **Argv) {
  initTool(Argc, Argv);
  cl::HideUnrelatedOptions(runOptions());
  cl::ParseCommandLineOptions(
      Argc, Argv, "Runs a .pack, .ptx or .cubin file on the GPU.\n");
  exitTool(reportError(run()));
}
