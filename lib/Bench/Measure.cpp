//===- Measure.cpp - Building programs and timing them --------------------===//

#include "cudaclang/Bench/Measure.h"
#include "ProbeLog.h"
#include "cudaclang/Support/Subprocess.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/ThreadPool.h"
#include <chrono>
#include <mutex>
#include <sys/resource.h>

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::bench;

namespace {

/// One step of one trial.
struct Job {
  const Program &Subject;
  const Compiler &Tool;
  std::string Executable;
  /// Where the probe writes.
  std::string Log;
};

} // namespace

/// Reads a file, if there is one, and deletes it.
static std::string takeFile(const Twine &Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  sys::fs::remove(Path);
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

/// Runs a command in the program's folder and returns its standard output.
/// \p Settings, as NAME=VALUE, override the environment.
static Expected<std::string> execute(const Job &J, const Words &Command,
                                     const MeasureOptions &Options,
                                     const Words &Settings = {}) {
  std::string Limit = utostr(Options.TimeoutSeconds);
  std::string Script = "cd -- " + quoteForShell(J.Subject.Dir);
  if (!Settings.empty())
    Script += " && export " + quoteCommand(Settings);
  Script += " && exec </dev/null ";
  if (Options.TimeoutSeconds)
    Script += "timeout --foreground --kill-after=5 " + Limit + " ";
  Script += quoteCommand(Command);

  std::string Text, Errors;
  Expected<int> Status = runProgram({"sh", "-c", Script}, &Text, &Errors);
  if (!Status)
    return Status.takeError();
  if (*Status == 0)
    return Text;

  constexpr int TimedOut = 124;
  constexpr size_t Shown = 1000;
  std::string Problem = Options.TimeoutSeconds && *Status == TimedOut
                            ? "not done after " + Limit + " s"
                            : "exit status " + itostr(*Status);
  StringRef Said = StringRef(Errors.empty() ? Text : Errors).rtrim();
  return createStringError(Problem + (Said.empty() ? "" : "\n") +
                           Said.take_back(Shown));
}

/// Calls \p Step for each trial that has not failed, \p Rounds times. A round
/// visits every compiler, so that drift in the machine falls on all alike.
static void
forEachTrial(Comparison &C, const MeasureOptions &Options, StringRef Verb,
             unsigned Rounds,
             function_ref<Expected<std::optional<Sample>>(const Job &)> Step) {
  std::mutex Mutex;
  size_t Started = 0, Total = Rounds * C.Programs.size() * C.Compilers.size();
  auto Visit = [&](const Job &J, Trial &T) {
    std::unique_lock Lock(Mutex);
    ++Started;
    if (!T.Failure.empty())
      return;
    errs() << formatv("[{0}/{1}] {2} {3} with {4}\n", Started, Total, Verb,
                      J.Subject.Name, J.Tool.Name);
    Lock.unlock();
    Expected<std::optional<Sample>> Result = Step(J);
    Lock.lock();
    if (!Result)
      T.Failure = (Verb + " failed: " + toString(Result.takeError())).str();
    else if (*Result)
      T.Samples.push_back(std::move(**Result));
  };

  DefaultThreadPool Pool(hardware_concurrency(Options.Jobs));
  for (unsigned Round = 0; Round < Rounds; ++Round)
    for (auto [P, Trials] : zip_equal(C.Programs, C.Trials))
      for (auto [Tool, T] : zip_equal(C.Compilers, Trials)) {
        std::string Dir = Options.WorkDir + "/" + P.Name + "/";
        Job J{P, Tool, Dir + Tool.Name,
              Dir + "." + Tool.Name + ".log" + utostr(Round)};
        Pool.async([&Visit, J, &T = T] { Visit(J, T); });
      }
  Pool.wait();
}

static Error compile(const Job &J, const MeasureOptions &Options) {
  Expected<Words> Command = J.Tool.command(J.Subject.Build, J.Executable,
                                           Options.CUDA, Options.ToolDir);
  if (!Command)
    return Command.takeError();
  // A failed build must not leave an older executable to be reused.
  sys::fs::remove(J.Executable);
  return execute(J, *Command, Options).takeError();
}

Error cudaclang::bench::buildPrograms(Comparison &C,
                                      const MeasureOptions &Options) {
  for (const Program &P : C.Programs) {
    std::string Dir = Options.WorkDir + "/" + P.Name;
    if (std::error_code Code = sys::fs::create_directories(Dir))
      return createFileError(Dir, Code);
  }
  C.Trials.assign(C.Programs.size(), std::vector<Trial>(C.Compilers.size()));
  forEachTrial(C, Options, "building", 1,
               [&](const Job &J) -> Expected<std::optional<Sample>> {
                 if (!Options.Reuse || !sys::fs::exists(J.Executable))
                   if (Error E = compile(J, Options))
                     return E;
                 return std::nullopt;
               });
  return Error::success();
}

/// The CPU time of all the processes that have been waited for.
static double childSeconds() {
  rusage Usage;
  getrusage(RUSAGE_CHILDREN, &Usage);
  return Usage.ru_utime.tv_sec + Usage.ru_stime.tv_sec +
         (Usage.ru_utime.tv_usec + Usage.ru_stime.tv_usec) * 1e-6;
}

void cudaclang::bench::timeCompilers(Comparison &C, MeasureOptions Options) {
  using Clock = std::chrono::steady_clock;
  Options.Jobs = 1;
  forEachTrial(C, Options, "rebuilding", Options.Runs,
               [&](const Job &J) -> Expected<std::optional<Sample>> {
                 double CPUBefore = childSeconds();
                 Clock::time_point Start = Clock::now();
                 if (Error E = compile(J, Options))
                   return E;
                 std::chrono::duration<double> Wall = Clock::now() - Start;
                 Sample S;
                 S.Sections["wall"][""] = {Wall.count(), 1};
                 S.Sections["cpu"][""] = {childSeconds() - CPUBefore, 1};
                 return S;
               });
}

/// A kernel's name in the source, on which compilers agree where their symbols
/// do not. A launch variant, whose symbol adds a suffix that starts with '$',
/// has the name of its kernel.
static std::string kernelName(StringRef Symbol) {
  for (;;) {
    std::string Terminated = Symbol.str();
    ItaniumPartialDemangler Demangler;
    if (!Demangler.partialDemangle(Terminated.c_str()) &&
        Demangler.isFunction()) {
      char *Name = Demangler.getFunctionName(nullptr, nullptr);
      scope_exit Release([&] { std::free(Name); });
      return Name;
    }
    if (!Symbol.contains('$'))
      return Terminated;
    Symbol = Symbol.rsplit('$').first;
  }
}

static Expected<Sample> parseProbeLog(StringRef Log) {
  Sample S;
  for (StringRef Line : split(Log.rtrim(), '\n')) {
    auto [Kind, Rest] = Line.split(' ');
    SmallVector<StringRef, 4> Fields;
    Rest.split(Fields, ' ');
    uint64_t Launches, Nanoseconds;
    if (Kind == "copies") {
      S.Copies += Rest;
    } else if (Kind == "device") {
      S.Device = Rest;
    } else if (Kind == "kernel" && Fields.size() == 4 &&
               to_integer(Fields[1], Launches) &&
               to_integer(Fields[2], Nanoseconds)) {
      Timing &T = S.Sections[Fields[0] == "0" ? "" : Fields[0].str()]
                            [kernelName(Fields[3])];
      T.Count += Launches;
      T.Seconds += Nanoseconds * 1e-9;
    } else if (!Line.empty()) {
      return createStringError("the probe reports: " + Line);
    }
  }
  if (S.Sections.empty())
    return createStringError("no kernel ran; is there a GPU?");
  return S;
}

Error cudaclang::bench::timeKernels(Comparison &C,
                                    const MeasureOptions &Options) {
  std::string Probe = Options.ToolDir + "/../lib/libCudaclangProbe.so";
  if (!sys::fs::exists(Probe))
    return createStringError("cannot time kernels without '" + Probe +
                             "', which is built where the toolkit has CUPTI");

  std::string Libraries =
      Options.CUDA.LibDir + ":" + Options.CUDA.Root + "/extras/CUPTI/lib64";
  if (auto Inherited = sys::Process::GetEnv("LD_LIBRARY_PATH"))
    Libraries = *Inherited + ":" + Libraries;
  Words Common = {"CUDA_INJECTION64_PATH=" + Probe,
                  "LD_LIBRARY_PATH=" + Libraries};
  std::string Lock = Options.WorkDir + "/.gpu-lock";
  if (Options.Jobs != 1)
    Common.push_back(ProbeLockVariable + ("=" + Lock));

  forEachTrial(C, Options, "running", Options.Runs,
               [&](const Job &J) -> Expected<std::optional<Sample>> {
                 sys::fs::remove(J.Log);
                 Words Command = {J.Executable}, Settings = Common;
                 append_range(Command, J.Subject.Args);
                 Settings.push_back(ProbeLogVariable + ("=" + J.Log));
                 auto Text = execute(J, Command, Options, Settings);
                 std::string Log = takeFile(J.Log);
                 if (!Text)
                   return Text.takeError();
                 Expected<Sample> S = parseProbeLog(Log);
                 if (S)
                   S->Text = std::move(*Text);
                 return S;
               });
  sys::fs::remove(Lock);
  return Error::success();
}
