//===- Lookups.cpp - What a parse asked of the file system ----------------===//

#include "Lookups.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <sys/stat.h>

using namespace llvm;
using namespace cudaclang;

using Answer = Lookup::Answer;

/// File times are coarse, so a file that changed this shortly before it was
/// read could change again and keep them.
constexpr std::time_t SettlingSeconds = 2;

/// LLVM's file status lacks the time of the last change, the only one that
/// tools like `cp -p` and `touch -r` cannot set back.
static std::optional<struct stat> inodeOf(StringRef Path) {
  struct stat Inode;
  if (::stat(SmallString<256>(Path).c_str(), &Inode) != 0)
    return std::nullopt;
  return Inode;
}

static uint64_t digest(const struct stat &Inode) {
  const uint64_t Fields[] = {
      uint64_t(Inode.st_ino),         uint64_t(Inode.st_size),
      uint64_t(Inode.st_mtim.tv_sec), uint64_t(Inode.st_mtim.tv_nsec),
      uint64_t(Inode.st_ctim.tv_sec), uint64_t(Inode.st_ctim.tv_nsec)};
  return xxh3_64bits(
      StringRef(reinterpret_cast<const char *>(Fields), sizeof(Fields)));
}

uint64_t cudaclang::stampOf(StringRef Path) {
  std::optional<struct stat> Inode = inodeOf(Path);
  return Inode ? digest(*Inode) : 0;
}

static bool hasContents(StringRef Path, uint64_t Hash) {
  auto Buffer = MemoryBuffer::getFile(Path);
  return Buffer && xxh3_64bits((*Buffer)->getBuffer()) == Hash;
}

bool cudaclang::stillHold(ArrayRef<Lookup> Lookups) {
  DenseSet<StringRef> UnchangedDirectories;
  return all_of(Lookups, [&](const Lookup &Old) {
    if (Old.Found == Answer::Missing)
      return (Old.Stamp && UnchangedDirectories.contains(
                               sys::path::parent_path(Old.Path))) ||
             !inodeOf(Old.Path);
    std::optional<struct stat> Inode = inodeOf(Old.Path);
    if (!Inode || S_ISDIR(Inode->st_mode) != (Old.Found == Answer::Directory))
      return false;
    bool Unchanged = digest(*Inode) == Old.Stamp;
    if (Unchanged && Old.Found == Answer::Directory)
      UnchangedDirectories.insert(Old.Path);
    return Unchanged || Old.Found != Answer::Contents ||
           (S_ISREG(Inode->st_mode) && hasContents(Old.Path, Old.ContentHash));
  });
}

RecordingFileSystem::RecordingFileSystem()
    : ProxyFileSystem(vfs::getRealFileSystem()) {}

void RecordingFileSystem::record(const Twine &Path,
                                 const ErrorOr<vfs::Status> &Status) {
  Answers.try_emplace(Path.str(), Status ? *Status : vfs::Status());
}

ErrorOr<vfs::Status> RecordingFileSystem::status(const Twine &Path) {
  ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
  record(Path, Status);
  return Status;
}

ErrorOr<std::unique_ptr<vfs::File>>
RecordingFileSystem::openFileForRead(const Twine &Path) {
  auto File = ProxyFileSystem::openFileForRead(Path);
  record(Path, File ? (*File)->status() : File.getError());
  return File;
}

bool RecordingFileSystem::exists(const Twine &Path) {
  return bool(status(Path));
}

void RecordingFileSystem::recordContents(sys::fs::UniqueID File,
                                         StringRef Contents) {
  ContentHashes[File] = xxh3_64bits(Contents);
}

std::vector<Lookup> RecordingFileSystem::lookups() const {
  std::vector<Lookup> Lookups;
  for (const auto &[Path, Status] : Answers) {
    Lookup &New = Lookups.emplace_back();
    New.Path = Path;
    struct stat Inode;
    if (!Status.exists()) {
      // A dangling link comes to life without its directory changing.
      New.Stamp = ::lstat(Path.c_str(), &Inode) != 0 && errno == ENOENT;
      continue;
    }
    New.Found = Status.isDirectory() ? Answer::Directory : Answer::File;
    if (auto Read = ContentHashes.find(Status.getUniqueID());
        Read != ContentHashes.end()) {
      New.Found = Answer::Contents;
      New.ContentHash = Read->second;
    }
    if (::stat(Path.c_str(), &Inode) == 0 &&
        Inode.st_ino == Status.getUniqueID().getFile() &&
        Inode.st_ctime + SettlingSeconds < Start)
      New.Stamp = digest(Inode);
  }
  return Lookups;
}
