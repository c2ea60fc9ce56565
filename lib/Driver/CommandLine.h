//===- CommandLine.h - The arguments, matched against the option table ----===//

#ifndef CUDACLANG_LIB_DRIVER_COMMANDLINE_H
#define CUDACLANG_LIB_DRIVER_COMMANDLINE_H

#include "ArgumentText.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"

namespace cudaclang {

enum OptionID {
  OPT_INVALID = 0,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

class CommandLine {
public:
  /// Adds NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS, reads options files, and
  /// refuses options that are unknown or lack their value.
  static llvm::Expected<CommandLine> parse(const Words &Arguments);

  static void printHelp(llvm::raw_ostream &OS);

  const llvm::opt::InputArgList &args() const { return Args; }

private:
  /// What Args points into.
  Words Text;
  llvm::opt::InputArgList Args;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_COMMANDLINE_H
