//===- Lookups.h - What a parse asked of the file system ------------------===//
//
// A precompiled header stays right while every question that its parse put to
// the file system has the same answer. That includes "no such file": a header
// that appears earlier on the include path changes the result as surely as an
// edit does.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_FRONTEND_HEADERCACHE_LOOKUPS_H
#define CUDACLANG_LIB_FRONTEND_HEADERCACHE_LOOKUPS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <ctime>
#include <map>

namespace cudaclang {

struct Lookup {
  enum class Answer : uint8_t { Missing, Directory, File, Contents };

  llvm::StringRef Path;
  Answer Found = Answer::Missing;
  /// A digest of the inode and its times, which spares reading a file and
  /// searching a directory. For a missing file, whether an unchanged directory
  /// proves that it is still missing. Zero if there is no such short cut.
  uint64_t Stamp = 0;
  uint64_t ContentHash = 0;
};

/// Whether the file system would give the same answers now.
bool stillHold(llvm::ArrayRef<Lookup> Lookups);

/// A digest of the file's identity, size and times, or zero if it is missing.
uint64_t stampOf(llvm::StringRef Path);

/// The real file system, with a record of what it is asked.
class RecordingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  RecordingFileSystem();

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override;

  /// Records the very bytes that were parsed, whatever the file holds by now.
  void recordContents(llvm::sys::fs::UniqueID File, llvm::StringRef Contents);

  /// The paths in the result last as long as this object.
  std::vector<Lookup> lookups() const;

private:
  void record(const llvm::Twine &Path,
              const llvm::ErrorOr<llvm::vfs::Status> &Status);

  std::time_t Start = std::time(nullptr);
  /// Sorted by path, which puts a directory before what is in it.
  std::map<std::string, llvm::vfs::Status> Answers;
  llvm::DenseMap<llvm::sys::fs::UniqueID, uint64_t> ContentHashes;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_FRONTEND_HEADERCACHE_LOOKUPS_H
