//===- TokenRewriter.h - Spellings that nvcc reads and Clang does not -----===//
//
// Tokens are changed on their way from the preprocessor to the parser, after
// macros have been expanded. Each keeps its place in the user's file.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_FRONTEND_DIALECT_TOKENREWRITER_H
#define CUDACLANG_LIB_FRONTEND_DIALECT_TOKENREWRITER_H

#include "cudaclang/Frontend/Frontend.h"
#include "clang/Lex/Token.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace cudaclang::dialect {

/// What __device__ expands to, and what that becomes in the declaration after
/// `#pragma nv_exec_check_disable`.
inline constexpr llvm::StringLiteral DeviceAttribute = "__cudaclang_device";
inline constexpr llvm::StringLiteral UncheckedAttribute =
    "__cudaclang_device_unchecked";

class TokenRewriter {
public:
  TokenRewriter(clang::Preprocessor &PP, Side Which);

  /// May replace \p Next, which was just read, and the tokens after it.
  void visit(clang::Token &Next);

private:
  using Tokens = llvm::SmallVector<clang::Token, 16>;

  clang::Token pull();
  void rewriteLaunch(Tokens &Run);
  void rewriteAssembly(Tokens &Run);
  void rewriteUnroll(Tokens &Run);
  void disableChecks(Tokens &Run);

  clang::Preprocessor &PP;
  Side Which;
  clang::tok::TokenKind Previous = clang::tok::unknown;
  bool Pulling = false;
  /// The parser is trying one reading, and the preprocessor keeps each token.
  bool Tentative = false;
  bool ChecksDisabled = false;
};

/// With an array's name, names the variable whose initialiser fills the array.
inline constexpr llvm::StringLiteral ArrayHelperPrefix = "__cudaclang_fill_";

/// Moves the initialiser of the variable-length array \p Name to its helper,
/// leaving a zero. The parser is at \p Start, an `=` or a `{`.
bool rewriteArrayInitializer(clang::Preprocessor &PP, llvm::StringRef Name,
                             const clang::Token &Start);

} // namespace cudaclang::dialect

#endif // CUDACLANG_LIB_FRONTEND_DIALECT_TOKENREWRITER_H
