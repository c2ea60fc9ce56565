//===- Diagnostics.cpp - Errors and warnings of a tool --------------------===//

#include "cudaclang/Support/Diagnostics.h"
#include "llvm/Support/WithColor.h"
#include <cerrno>

using namespace llvm;
using namespace cudaclang;

char ReportedError::ID;

void ReportedError::log(raw_ostream &OS) const { OS << "compilation failed"; }

std::error_code ReportedError::convertToErrorCode() const {
  return inconvertibleErrorCode();
}

StringRef cudaclang::toolName() { return program_invocation_short_name; }

int cudaclang::reportError(Error E, raw_ostream &OS) {
  int Status = E ? 1 : 0;
  handleAllErrors(
      std::move(E), [](const ReportedError &) {},
      [&](const ErrorInfoBase &Failure) {
        WithColor::error(OS, toolName()) << Failure.message() << '\n';
      });
  return Status;
}

void cudaclang::reportWarning(const Twine &Message, raw_ostream &OS) {
  WithColor::warning(OS, toolName()) << Message << '\n';
}
