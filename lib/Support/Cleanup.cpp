//===- Cleanup.cpp - What must not outlive the process --------------------===//

#include "Cleanup.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include <atomic>
#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace cudaclang;

namespace {
struct State {
  std::timed_mutex Mutex;
  std::vector<pid_t> Children;
  std::vector<std::string> Paths;
};
} // namespace

static std::atomic<bool> Dying;

/// Never destroyed: an interrupt may come while the process exits.
static State &state() {
  static State *Instance = new State;
  return *Instance;
}

static void removePath(const std::string &Path) {
  if (sys::fs::remove(Path))
    (void)sys::fs::remove_directories(Path);
}

CleanupList::CleanupList() : Lock(state().Mutex) {
  if (!Dying)
    return;
  Lock.unlock();
  for (;;)
    pause();
}

std::vector<pid_t> &CleanupList::children() { return state().Children; }

std::vector<std::string> &CleanupList::paths() { return state().Paths; }

void CleanupList::remove(const std::string &Path) {
  removePath(Path);
  erase(paths(), Path);
}

void cudaclang::stopNewWork() { Dying = true; }

void cudaclang::cleanUp() {
  stopNewWork();
  // The thread that crashed may hold the lock.
  std::unique_lock Lock(state().Mutex, std::chrono::seconds(1));
  for (pid_t Child : state().Children)
    kill(Child, SIGTERM);
  for (pid_t Child : std::exchange(state().Children, {}))
    waitpid(Child, nullptr, 0);
  for (const std::string &Path : std::exchange(state().Paths, {}))
    removePath(Path);
}
