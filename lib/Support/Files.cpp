//===- Files.cpp - All-or-nothing outputs and temporary folders -----------===//

#include "cudaclang/Support/Files.h"
#include "Cleanup.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <unistd.h>

using namespace llvm;
using namespace cudaclang;

static Error cannotWrite(StringRef Path, std::error_code EC) {
  if (!EC)
    return Error::success();
  return createStringError(EC, "cannot write '" + Path + "': " + EC.message());
}

static std::error_code
writeInPlace(StringRef Path, StringRef Contents,
             sys::fs::OpenFlags Flags = sys::fs::OF_None) {
  std::error_code EC;
  raw_fd_ostream OS(Path, EC, Flags);
  if (EC)
    return EC;
  OS << Contents;
  OS.flush();
  EC = OS.error();
  OS.clear_error();
  return EC;
}

OutputFiles::~OutputFiles() {
  for (const Entry &File : Entries)
    CleanupList().remove(File.Staged);
}

Expected<std::string> OutputFiles::stage(StringRef Path) {
  sys::fs::file_status Status;
  bool Exists = Path != "-" && !sys::fs::status(Path, Status);
  if (Exists && sys::fs::is_directory(Status))
    return cannotWrite(Path, make_error_code(std::errc::is_a_directory));
  bool IsStream = Path == "-" || Path == "/dev/stdout" ||
                  Path == "/dev/stderr" ||
                  (Exists && !sys::fs::is_regular_file(Status));

  // A symbolic link stays one.
  SmallString<128> Target = Path, Staged;
  if (Exists && !IsStream)
    if (std::error_code EC = sys::fs::real_path(Path, Target))
      return cannotWrite(Path, EC);
  SmallString<128> Folder = sys::path::parent_path(Target);
  if (IsStream)
    sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Folder);

  std::lock_guard Guard(Mutex);
  CleanupList List;
  // Only the file's own name is a pattern: a folder's may have a '%' too.
  for (std::error_code EC = make_error_code(std::errc::file_exists); EC;) {
    if (EC != std::errc::file_exists)
      return cannotWrite(Path, EC);
    SmallString<32> Name;
    sys::fs::createUniquePath(".cudaclang-%%%%%%%%%%", Name,
                              /*MakeAbsolute=*/false);
    Staged = Folder;
    sys::path::append(Staged, Name);
    raw_fd_ostream Created(Staged, EC, sys::fs::CD_CreateNew);
  }
  List.paths().emplace_back(Staged);
  Entries.push_back({std::string(Target), std::string(Staged), IsStream});
  return std::string(Staged);
}

Error OutputFiles::add(StringRef Path, StringRef Contents) {
  Expected<std::string> Staged = stage(Path);
  if (!Staged)
    return Staged.takeError();
  return cannotWrite(Path, writeInPlace(*Staged, Contents, sys::fs::OF_Append));
}

Error OutputFiles::commit() {
  // Streams go first, since they are the ones that can still run out of room.
  outs().flush();
  for (const Entry &File : Entries) {
    if (!File.IsStream)
      continue;
    auto Contents = MemoryBuffer::getFile(File.Staged);
    std::error_code EC = Contents
                             ? writeInPlace(File.Path, (*Contents)->getBuffer(),
                                            sys::fs::OF_Append)
                             : Contents.getError();
    if (EC)
      return cannotWrite(File.Path, EC);
  }
  CleanupList List;
  for (const Entry &File : Entries) {
    if (!File.IsStream)
      if (std::error_code EC = sys::fs::rename(File.Staged, File.Path))
        return cannotWrite(File.Path, EC);
    List.remove(File.Staged);
  }
  Entries.clear();
  return Error::success();
}

Expected<std::string> cudaclang::readFile(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createStringError("cannot read '" + Path +
                             "': " + File.getError().message());
  return (*File)->getBuffer().str();
}

Error cudaclang::writeOutputFile(StringRef Path, StringRef Contents) {
  OutputFiles Files;
  if (Error E = Files.add(Path, Contents))
    return E;
  return Files.commit();
}

Error cudaclang::writeScratchFile(StringRef Path, StringRef Contents) {
  // Otherwise the file could appear while its folder is being removed.
  CleanupList List;
  return cannotWrite(Path, writeInPlace(Path, Contents));
}

Expected<TemporaryFolder> TemporaryFolder::create() {
  SmallString<128> Parent;
  sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Parent);
  std::string Path = (Parent + "/cudaclang-XXXXXX").str();
  CleanupList List;
  if (!mkdtemp(Path.data()))
    return createStringError("cannot make a temporary folder in '" + Parent +
                             "': " + errnoAsErrorCode().message());
  List.paths().push_back(Path);
  return TemporaryFolder(std::move(Path));
}

TemporaryFolder::~TemporaryFolder() {
  if (!Path.empty())
    CleanupList().remove(Path);
}
