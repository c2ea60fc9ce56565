//===- Diagnostics.h - Errors and warnings of a tool ----------------------===//

#ifndef CUDACLANG_SUPPORT_DIAGNOSTICS_H
#define CUDACLANG_SUPPORT_DIAGNOSTICS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace cudaclang {

/// A failure whose cause has been printed already.
class ReportedError : public llvm::ErrorInfo<ReportedError> {
public:
  static char ID;
  void log(llvm::raw_ostream &OS) const override;
  std::error_code convertToErrorCode() const override;
};

/// The running tool's name, as its messages begin.
llvm::StringRef toolName();

/// Prints "tool: error: ..." for each failure in \p E that is not a
/// ReportedError, and returns the exit status.
int reportError(llvm::Error E, llvm::raw_ostream &OS = llvm::errs());

/// Prints "tool: warning: ...".
void reportWarning(const llvm::Twine &Message,
                   llvm::raw_ostream &OS = llvm::errs());

} // namespace cudaclang

#endif // CUDACLANG_SUPPORT_DIAGNOSTICS_H
