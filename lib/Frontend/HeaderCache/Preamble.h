//===- Preamble.h - The directives that a file starts with ----------------===//

#ifndef CUDACLANG_LIB_FRONTEND_HEADERCACHE_PREAMBLE_H
#define CUDACLANG_LIB_FRONTEND_HEADERCACHE_PREAMBLE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace clang {
class LangOptions;
} // namespace clang

namespace cudaclang {

/// Clang reads the text of layer N as a file named "<preamble N>".
inline constexpr llvm::StringLiteral PreambleName = "<preamble ";

/// A run of directives that ends with an #include, or with the #endif around
/// one. The blank lines and comments between them are left out, so that editing
/// those does not change it.
struct Preamble {
  struct Origin {
    /// Where a directive starts in Text.
    unsigned Offset;
    /// The line of the source that it starts on.
    unsigned Line;
  };

  std::string Text;
  std::vector<Origin> Origins;
  /// The offset in the source of the line that follows the run.
  unsigned End = 0;
  /// Whether Text may name a file relative to the source's folder.
  bool UsesFolder = false;
  bool HasUserHeaders = false;

  /// Returns the line of the source that is line \p TextLine of Text.
  unsigned sourceLine(unsigned TextLine) const;
};

/// Splits the start of \p Source into at most two preambles: one with the
/// system's headers, which rarely change, and one from the first of the user's
/// own headers on. \p IsUserHeader is given a name and whether it is in quotes.
std::vector<Preamble>
findPreambles(llvm::StringRef Source, const clang::LangOptions &Language,
              llvm::function_ref<bool(llvm::StringRef, bool)> IsUserHeader);

} // namespace cudaclang

#endif // CUDACLANG_LIB_FRONTEND_HEADERCACHE_PREAMBLE_H
