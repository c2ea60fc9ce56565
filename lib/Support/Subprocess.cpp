//===- Subprocess.cpp - Running other programs ----------------------------===//
//
// llvm::sys::ExecuteAndWait can capture output only in files, and installs
// signal handlers of its own.
//
//===----------------------------------------------------------------------===//

#include "cudaclang/Support/Subprocess.h"
#include "Cleanup.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <cstring>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace cudaclang;

std::string cudaclang::quoteForShell(StringRef Word) {
  if (!Word.empty() && all_of(Word, [](char C) {
        return isAlnum(C) || StringRef("_-+=/.,:@%").contains(C);
      }))
    return Word.str();
  return "'" + join(split(Word, '\''), "'\\''") + "'";
}

std::string cudaclang::quoteCommand(ArrayRef<std::string> Command) {
  return join(map_range(Command, quoteForShell), " ");
}

namespace {
/// A file in memory that takes a child's output. Unlike a pipe it never fills.
class Capture {
public:
  explicit Capture(std::string *Text)
      : Text(Text), File(Text ? memfd_create("output", MFD_CLOEXEC) : -1) {}
  Capture(const Capture &) = delete;

  ~Capture() {
    if (File < 0)
      return;
    SmallString<0> Bytes;
    lseek(File, 0, SEEK_SET);
    consumeError(sys::fs::readNativeFileToEOF(File, Bytes));
    *Text += Bytes;
    close(File);
  }

  void redirect(posix_spawn_file_actions_t &Actions, int Stream) const {
    if (File >= 0)
      posix_spawn_file_actions_adddup2(&Actions, File, Stream);
  }

private:
  std::string *Text;
  int File;
};
} // namespace

Expected<int> cudaclang::runProgram(ArrayRef<std::string> Command,
                                    std::string *Out, std::string *Err,
                                    const std::string &Folder) {
  std::vector<char *> Argv;
  for (const std::string &Word : Command)
    Argv.push_back(const_cast<char *>(Word.c_str()));
  Argv.push_back(nullptr);

  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  scope_exit Destroy([&] { posix_spawn_file_actions_destroy(&Actions); });
  if (!Folder.empty())
    posix_spawn_file_actions_addchdir_np(&Actions, Folder.c_str());
  Capture Output(Out), Errors(Err == Out ? nullptr : Err);
  Output.redirect(Actions, STDOUT_FILENO);
  (Err == Out ? Output : Errors).redirect(Actions, STDERR_FILENO);

  pid_t Child;
  {
    CleanupList List;
    if (int Failure = posix_spawnp(&Child, Argv[0], &Actions, nullptr,
                                   Argv.data(), environ))
      return createStringError("cannot run '" + Command[0] +
                               "': " + sys::StrError(Failure));
    List.children().push_back(Child);
  }
  // The child keeps its id until it is off the list.
  siginfo_t End = {};
  sys::RetryAfterSignal(-1, waitid, P_PID, Child, &End, WEXITED | WNOWAIT);
  erase(CleanupList().children(), Child);
  waitpid(Child, nullptr, 0);
  if (End.si_code == CLD_EXITED)
    return End.si_status;
  return createStringError(sys::path::filename(Command[0]) +
                           " died of signal " + Twine(End.si_status) + " (" +
                           strsignal(End.si_status) + ")");
}
