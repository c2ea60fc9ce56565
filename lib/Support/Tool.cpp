//===- Tool.cpp - How every tool starts and how it dies -------------------===//

#include "cudaclang/Support/Tool.h"
#include "Cleanup.h"
#include "cudaclang/Support/Diagnostics.h"
#include "cudaclang/Support/Subprocess.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/TarWriter.h"
#include <atomic>
#include <csignal>
#include <cstring>
#include <semaphore.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace cudaclang;

/// Set for the process that writes the reproducer.
static constexpr char ReproducerVariable[] = "CUDACLANG_WRITE_REPRODUCER";
static constexpr size_t SignalStackBytes = 256 << 10;

/// A crash may leave the heap locked, and cleaning up would then hang.
static constexpr unsigned CleanupSeconds = 30;

static char **Arguments;
/// Made in advance, since the heap may be unusable after a crash.
static char **ReproducerEnvironment;
static pid_t Owner;
static sem_t Interrupted;
static std::atomic<int> Interrupt;
static thread_local uintptr_t StackEnd;

static void printError(const Twine &Message) {
  errs() << toolName() << ": error: " << Message << '\n';
}

[[noreturn]] static void dieOf(int Signal) {
  signal(Signal, SIG_DFL);
  raise(Signal);
  _exit(128 + Signal);
}

[[noreturn]] static void fail(const Twine &Message) {
  alarm(CleanupSeconds);
  printError(Message);
  cleanUp();
  _exit(1);
}

static void onInterrupt(int Signal) {
  // A forked child has no thread to wake, and nothing of its own to clean.
  if (getpid() != Owner)
    dieOf(Signal);
  stopNewWork();
  Interrupt = Signal;
  sem_post(&Interrupted);
}

static void awaitInterrupt() {
  while (sem_wait(&Interrupted))
    ;
  cleanUp();
  if (Interrupt != SIGPIPE)
    printError("interrupted");
  // Dying of the signal tells a shell or make to stop as well.
  dieOf(Interrupt);
}

[[noreturn]] static void reportBug(const char *Cause) {
  static std::atomic<bool> Reported;
  alarm(CleanupSeconds);
  // A second thread that crashes waits for the end.
  while (Reported.exchange(true))
    pause();
  stopNewWork();
  printError(Twine("internal error (") + Cause +
             "); this is a bug in cudaclang, not in your code");
  if (getenv("CUDACLANG_BACKTRACE"))
    sys::PrintStackTrace(errs());
  pid_t Writer;
  if (!posix_spawn(&Writer, "/proc/self/exe", nullptr, nullptr, Arguments,
                   ReproducerEnvironment))
    waitpid(Writer, nullptr, 0);
  cleanUp();
  _exit(70);
}

static void onCrash(int Signal, siginfo_t *Info, void *) {
  constexpr uintptr_t Slack = 1 << 20;
  if (Signal == SIGSEGV && StackEnd &&
      reinterpret_cast<uintptr_t>(Info->si_addr) - (StackEnd - Slack) <
          2 * Slack)
    fail("out of stack: the input is nested too deeply");
  reportBug(strsignal(Signal));
}

static void onFatalError(void *, const char *Reason, bool IsBug) {
  if (IsBug)
    reportBug(Reason);
  fail(Reason);
}

/// Archives the command and its inputs, each under its absolute path.
static void writeReproducer(ArrayRef<char *> Command,
                            function_ref<void(FileSink)> ListInputs) {
  SmallString<128> Path, Directory;
  if (sys::fs::createTemporaryFile("cudaclang-crash", "tar", Path) ||
      sys::fs::current_path(Directory))
    return;
  std::unique_ptr<TarWriter> Archive =
      expectedToOptional(TarWriter::create(Path, sys::path::stem(Path)))
          .value_or(nullptr);
  if (!Archive)
    return;
  std::vector<std::string> Words(Command.begin(), Command.end());
  Archive->append("command.sh", "cd \"$(dirname \"$0\")\"/files" +
                                    quoteForShell(Directory) + " &&\n" +
                                    quoteCommand(Words) + "\n");
  auto Add = [&](StringRef Name) {
    SmallString<128> File = Name;
    sys::path::make_absolute(Directory, File);
    sys::path::remove_dots(File, /*remove_dot_dot=*/true);
    if (sys::fs::is_regular_file(File))
      if (auto Contents = MemoryBuffer::getFile(File))
        Archive->append(("files" + File).str(), (*Contents)->getBuffer());
  };
  for (StringRef Word : drop_begin(Words))
    Add(Word);
  // The archive is valid after each addition, should the listing crash too.
  errs() << toolName()
         << ": note: please report it with this reproducer: " << Path << '\n';
  if (ListInputs)
    ListInputs(Add);
}

static void prepareStack(size_t StackBytes, void *SignalStack) {
  StackEnd =
      reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - StackBytes;
  stack_t Stack = {SignalStack, 0, SignalStackBytes};
  sigaltstack(&Stack, nullptr);
}

static void installHandlers() {
  struct sigaction Action = {};
  Action.sa_sigaction = onCrash;
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (int Signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    sigaction(Signal, &Action, nullptr);

  sem_init(&Interrupted, 0, 0);
  std::thread(awaitInterrupt).detach();
  Action.sa_handler = onInterrupt;
  Action.sa_flags = SA_RESTART;
  for (int Signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction Before;
    sigaction(Signal, &Action, &Before);
    // As under nohup.
    if (Before.sa_handler == SIG_IGN)
      signal(Signal, SIG_IGN);
  }
  // A file that grows past its limit then fails like one on a full disk.
  signal(SIGXFSZ, SIG_IGN);

  install_fatal_error_handler(onFatalError);
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { fail("out of memory"); });
  install_out_of_memory_new_handler();
}

void cudaclang::initTool(int Argc, char **Argv,
                         function_ref<void(FileSink)> ListInputs) {
  if (getenv(ReproducerVariable)) {
    writeReproducer(ArrayRef(Argv, Argc), ListInputs);
    _exit(0);
  }
  Arguments = Argv;
  Owner = getpid();
  static std::string Request = std::string(ReproducerVariable) + "=1";
  static std::vector<char *> Environment = {Request.data()};
  for (char **Variable = environ; *Variable; ++Variable)
    Environment.push_back(*Variable);
  Environment.push_back(nullptr);
  ReproducerEnvironment = Environment.data();

  static char SignalStack[SignalStackBytes];
  rlimit Stack;
  getrlimit(RLIMIT_STACK, &Stack);
  prepareStack(Stack.rlim_cur, SignalStack);
  installHandlers();
  // Covers exit() from a library, which unwinds nothing.
  atexit([] {
    if (getpid() == Owner) {
      CleanupList List;
      while (!List.paths().empty())
        List.remove(std::string(List.paths().back()));
    }
  });
}

void cudaclang::guardStack(size_t StackBytes, function_ref<void()> Body) {
  std::unique_ptr<char[]> SignalStack(new char[SignalStackBytes]);
  prepareStack(StackBytes, SignalStack.get());
  Body();
  stack_t None = {nullptr, SS_DISABLE, 0};
  sigaltstack(&None, nullptr);
}

std::string cudaclang::resourcePath(const Twine &Name) {
  static const std::string Self = sys::fs::getMainExecutable("", nullptr);
  return (sys::path::parent_path(sys::path::parent_path(Self)) +
          "/lib/cudaclang/" + Name)
      .str();
}

void cudaclang::exitTool(int Status) {
  outs().flush();
  // An interrupt that has begun decides the status.
  (void)CleanupList();
  if (outs().has_error())
    fail("cannot write to standard output: " + outs().error().message());
  fflush(nullptr);
  cleanUp();
  _exit(Status);
}
