//===- Tool.h - How every tool starts and how it dies ---------------------===//
//
// However a tool ends, short of SIGKILL, its child processes are stopped and
// its temporary files removed. An interrupt gives one line. A crash says that
// it is our bug and leaves a reproducer; CUDACLANG_BACKTRACE=1 adds the stack.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_SUPPORT_TOOL_H
#define CUDACLANG_SUPPORT_TOOL_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"
#include <cstddef>
#include <string>
#include <vector>

namespace cudaclang {

/// Is told each file that belongs in a reproducer.
using FileSink = llvm::function_ref<void(llvm::StringRef Path)>;

/// Call this first in main, in place of llvm::InitLLVM. A reproducer holds the
/// command, the files that it names and those that \p ListInputs gives; that
/// runs in a fresh process after the crash.
void initTool(int Argc, char **Argv,
              llvm::function_ref<void(FileSink)> ListInputs = nullptr);

/// Runs \p Body, the whole of a thread whose stack has \p StackBytes, such that
/// an overflow is reported as input that is nested too deeply.
void guardStack(size_t StackBytes, llvm::function_ref<void()> Body);

/// The path of a file in lib/cudaclang, which is beside the tools' folder in
/// the build tree and once installed.
std::string resourcePath(const llvm::Twine &Name);

/// Flushes the standard streams and exits without running destructors.
[[noreturn]] void exitTool(int Status);

} // namespace cudaclang

#endif // CUDACLANG_SUPPORT_TOOL_H
