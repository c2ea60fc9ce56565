//===- Suite.h - The programs and compilers of one comparison -------------===//

#ifndef CUDACLANG_BENCH_SUITE_H
#define CUDACLANG_BENCH_SUITE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cudaclang {
struct Toolkit;
} // namespace cudaclang

namespace cudaclang::bench {

using Words = std::vector<std::string>;

struct Program {
  std::string Name;
  /// Where it is built and run.
  std::string Dir = ".";
  /// Source files and flags, in nvcc's spelling.
  Words Build;
  Words Args;
};

/// Reads a YAML list of programs. Their folders are relative to the file.
llvm::Expected<std::vector<Program>> readSuite(llvm::StringRef Path);

struct Compiler {
  std::string Name;
  /// The executable and the flags that it always gets.
  Words Command;

  /// Reads NAME=COMMAND, or one of the names nvcc, clang and cudaclang.
  static llvm::Expected<Compiler> parse(llvm::StringRef Text);

  /// The command that writes \p Output from \p Build, which is in nvcc's
  /// spelling. The executable is looked for in \p ToolDir, in the toolkit and
  /// on the PATH.
  llvm::Expected<Words> command(llvm::ArrayRef<std::string> Build,
                                llvm::StringRef Output, const Toolkit &CUDA,
                                llvm::StringRef ToolDir) const;
};

/// Programs and compilers lend their names to files, so each must be a plain
/// file name that no other has.
llvm::Error checkNames(llvm::ArrayRef<llvm::StringRef> Names,
                       llvm::StringRef What);

} // namespace cudaclang::bench

#endif // CUDACLANG_BENCH_SUITE_H
