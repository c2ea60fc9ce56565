//===- Store.cpp - The folder that keeps precompiled headers --------------===//

#include "Store.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;
using namespace cudaclang;
namespace fs = llvm::sys::fs;

/// Starts the name of every file that is ours to evict.
constexpr StringRef Prefix = "pch-";

static std::string environment(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

Store::Store() {
  if (environment("CUDACLANG_CACHE") == "off")
    return;
  SmallString<128> Path(environment("CUDACLANG_CACHE_DIR"));
  if (Path.empty()) {
    if (!sys::path::cache_directory(Path) || !sys::path::is_absolute(Path))
      return;
    sys::path::append(Path, "cudaclang");
  }
  sys::path::append(Path, "headers");
  Folder = Path.str();

  if (std::string Size = environment("CUDACLANG_CACHE_SIZE"); !Size.empty())
    if (auto Policy = expectedToOptional(
            parseCachePruningPolicy("cache_size_bytes=" + Size)))
      MaxBytes = Policy->MaxSizeBytes;
}

std::string Store::pathOf(StringRef Key) const {
  return (Folder + "/" + Prefix + Key).str();
}

static bool isPrivate(const fs::file_status &Status) {
  return Status.getUser() == ::geteuid() &&
         !(Status.permissions() & (fs::group_write | fs::others_write));
}

std::unique_ptr<MemoryBuffer> Store::load(StringRef Key) const {
  std::string Path = pathOf(Key);
  int File;
  if (Folder.empty() || fs::openFileForRead(Path, File))
    return nullptr;
  scope_exit Close([&] { (void)fs::closeFile(File); });
  fs::file_status Status;
  if (fs::status(File, Status) || !isPrivate(Status))
    return nullptr;
  // Many file systems keep no access times, so use is recorded as a change.
  (void)fs::setLastAccessAndModificationTime(File,
                                             std::chrono::system_clock::now());
  auto Entry = MemoryBuffer::getOpenFile(File, Path, Status.getSize(),
                                         /*RequiresNullTerminator=*/false);
  return Entry ? std::move(*Entry) : nullptr;
}

/// Writing past `ulimit -f` would end the process with a signal.
static bool mayWrite(uint64_t Size) {
  rlimit Limit;
  return ::getrlimit(RLIMIT_FSIZE, &Limit) != 0 || Size <= Limit.rlim_cur;
}

void Store::save(StringRef Key, StringRef Entry) const {
  fs::file_status Status;
  if (Folder.empty() || Entry.size() > MaxBytes || !mayWrite(Entry.size()) ||
      fs::create_directories(Folder, /*IgnoreExisting=*/true, fs::owner_all) ||
      fs::status(Folder, Status) || Status.getUser() != ::geteuid())
    return;
  std::string Path = pathOf(Key);
  // A pattern for TempFile would also replace each '%' in the folder's name.
  std::string Draft = Path + "." + utohexstr(sys::Process::GetRandomNumber());
  int File;
  if (fs::openFileForWrite(Draft, File, fs::CD_CreateNew, fs::OF_None,
                           fs::owner_read | fs::owner_write))
    return;
  sys::RemoveFileOnSignal(Draft);
  raw_fd_ostream OS(File, /*shouldClose=*/true);
  OS << Entry;
  OS.close();
  if (OS.has_error() || fs::rename(Draft, Path))
    (void)fs::remove(Draft);
  OS.clear_error();
  sys::DontRemoveFileOnSignal(Draft);
  evict();
}

// LLVM's pruneCache goes by access times, and aborts if the folder vanishes.
void Store::evict() const {
  std::vector<std::tuple<sys::TimePoint<>, uint64_t, std::string>> Entries;
  uint64_t Total = 0;
  std::error_code Failed;
  for (fs::directory_iterator It(Folder, Failed), End; It != End && !Failed;
       It.increment(Failed)) {
    ErrorOr<fs::basic_file_status> Status = It->status();
    if (!Status || !sys::path::filename(It->path()).starts_with(Prefix))
      continue;
    Entries.emplace_back(Status->getLastModificationTime(), Status->getSize(),
                         It->path());
    Total += Status->getSize();
  }
  sort(Entries);
  for (const auto &[LastUse, Size, Path] : Entries) {
    if (Total <= MaxBytes)
      break;
    (void)fs::remove(Path);
    Total -= Size;
  }
}
