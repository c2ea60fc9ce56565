//===- Files.h - All-or-nothing outputs and temporary folders -------------===//

#ifndef CUDACLANG_SUPPORT_FILES_H
#define CUDACLANG_SUPPORT_FILES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <mutex>
#include <string>
#include <vector>

namespace cudaclang {

/// Files that appear together and complete, or not at all. Until commit, what
/// was at their paths is untouched. The path "-" is standard output. Several
/// threads may add files at once.
class OutputFiles {
public:
  OutputFiles() = default;
  OutputFiles(const OutputFiles &) = delete;
  ~OutputFiles();

  llvm::Error add(llvm::StringRef Path, llvm::StringRef Contents);

  /// Returns the path of an empty file that will become \p Path, for another
  /// program to write.
  llvm::Expected<std::string> stage(llvm::StringRef Path);

  llvm::Error commit();

private:
  struct Entry {
    std::string Path;
    std::string Staged;
    /// A device or pipe is written to, not replaced.
    bool IsStream;
  };
  std::mutex Mutex;
  std::vector<Entry> Entries;
};

/// Reads the whole of a file.
llvm::Expected<std::string> readFile(llvm::StringRef Path);

/// Writes one file completely or not at all.
llvm::Error writeOutputFile(llvm::StringRef Path, llvm::StringRef Contents);

/// Writes a file in place, as suits one in a TemporaryFolder.
llvm::Error writeScratchFile(llvm::StringRef Path, llvm::StringRef Contents);

/// A private folder that goes, with its contents, when this object does or the
/// tool dies.
class TemporaryFolder {
public:
  static llvm::Expected<TemporaryFolder> create();
  TemporaryFolder(TemporaryFolder &&Other)
      : Path(std::exchange(Other.Path, "")) {}
  ~TemporaryFolder();

  const std::string &path() const { return Path; }

private:
  explicit TemporaryFolder(std::string Path) : Path(std::move(Path)) {}
  std::string Path;
};

} // namespace cudaclang

#endif // CUDACLANG_SUPPORT_FILES_H
