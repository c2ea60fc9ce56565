//===- Failure.h - Errors that are only a message -------------------------===//

#ifndef CUDACLANG_LIB_HARNESS_FAILURE_H
#define CUDACLANG_LIB_HARNESS_FAILURE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudaclang::harness {

/// An error whose message is formatted as by llvm::formatv.
template <typename... Ts>
llvm::Error failure(const char *Format, Ts &&...Values) {
  return llvm::createStringError(
      llvm::Twine(llvm::formatv(Format, std::forward<Ts>(Values)...).str()));
}

/// Puts \p Context before the message of \p E, if it has one.
inline llvm::Error within(const llvm::Twine &Context, llvm::Error E) {
  if (!E)
    return E;
  return llvm::createStringError(Context + ": " + toString(std::move(E)));
}

/// The first failure among independent steps.
inline llvm::Error firstOf(llvm::MutableArrayRef<llvm::Error> Results) {
  llvm::Error First = llvm::Error::success();
  for (llvm::Error &Result : Results)
    if (First)
      llvm::consumeError(std::move(Result));
    else
      First = std::move(Result);
  return First;
}

} // namespace cudaclang::harness

#endif // CUDACLANG_LIB_HARNESS_FAILURE_H
