//===- Subprocess.h - Running other programs ------------------------------===//

#ifndef CUDACLANG_SUPPORT_SUBPROCESS_H
#define CUDACLANG_SUPPORT_SUBPROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace cudaclang {

/// \p Word as a POSIX shell reads it back.
std::string quoteForShell(llvm::StringRef Word);
std::string quoteCommand(llvm::ArrayRef<std::string> Command);

/// Runs \p Command, without a shell and in \p Folder if that is given, and
/// returns its exit status. It is an error if it cannot start or dies of a
/// signal. What it prints is appended to
/// \p Out and \p Err where they are given; they may be one string. It is
/// stopped if the tool is.
llvm::Expected<int> runProgram(llvm::ArrayRef<std::string> Command,
                               std::string *Out = nullptr,
                               std::string *Err = nullptr,
                               const std::string &Folder = "");

} // namespace cudaclang

#endif // CUDACLANG_SUPPORT_SUBPROCESS_H
