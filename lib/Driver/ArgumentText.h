//===- ArgumentText.h - nvcc's lists and options files --------------------===//

#ifndef CUDACLANG_LIB_DRIVER_ARGUMENTTEXT_H
#define CUDACLANG_LIB_DRIVER_ARGUMENTTEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace cudaclang {

using Words = std::vector<std::string>;

inline Words &operator+=(Words &Left, const Words &Right) {
  Left.insert(Left.end(), Right.begin(), Right.end());
  return Left;
}

/// Splits a value like that of -D at its commas. A comma stays if it is escaped
/// or within double quotes. The quotes stay too.
Words splitList(llvm::StringRef Value);

/// Like splitList, but drops the quotes around an item.
Words splitPaths(llvm::StringRef Value);

/// Splits \p Text into words by the shell's rules for quotes, expanding
/// nothing.
Words splitWords(llvm::StringRef Text);

/// Splits a value like that of -Xcompiler at its commas and its spaces.
Words splitToolOptions(llvm::StringRef Value);

/// The limits on options files, all of them together.
inline constexpr unsigned MaxOptionsFileDepth = 16;
inline constexpr unsigned MaxOptionsFiles = 1024;
inline constexpr size_t MaxOptionsBytes = 16 << 20;

/// Replaces each --options-file, -optf and @file with the words in the file.
llvm::Expected<Words> expandOptionsFiles(llvm::ArrayRef<std::string> Arguments,
                                         llvm::vfs::FileSystem &Files);

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_ARGUMENTTEXT_H
