//===- JobGraph.cpp - Steps that run in parallel and report in order ------===//

#include "JobGraph.h"
#include "cudaclang/Support/Tool.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Jobserver.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/thread.h"
#include <condition_variable>
#include <mutex>
#include <sched.h>

using namespace llvm;
using namespace cudaclang;

/// Only the pages that are touched cost anything.
static constexpr unsigned StackBytes = 64 << 20;

namespace {
/// Says how many jobs may run.
class Slots {
public:
  explicit Slots(unsigned Threads);

  /// Makes room for one job more than \p Running, if that is allowed.
  bool grow(unsigned Running);
  /// Gives make back what \p Running jobs do not need.
  void shrink(unsigned Running);

private:
  unsigned Limit;
  JobserverClient *Server = nullptr;
  std::vector<JobSlot> Held;
};

/// Both sides of a file, and each architecture, warn of the same things.
class RepeatFilter {
public:
  /// Prints those diagnostics in \p Log that no earlier log had.
  void print(StringRef Log, raw_ostream &OS);

private:
  StringSet<> Seen;
};

struct Progress {
  enum { Waiting, Running, Finished, Joined } State = Waiting;
  std::string Log;
  std::optional<Error> Failure;
  llvm::thread Thread;
};
} // namespace

static bool isPipe(StringRef Descriptor) {
  int Number;
  sys::fs::file_status Status;
  return to_integer(Descriptor, Number, 10) &&
         !sys::fs::status(Number, Status) &&
         Status.type() == sys::fs::file_type::fifo_file;
}

Slots::Slots(unsigned Threads)
    : Limit(Threads ? Threads : hardware_concurrency().compute_thread_count()) {
  std::string Flags = sys::Process::GetEnv("MAKEFLAGS").value_or("");
  StringRef Address =
      StringRef(Flags).rsplit("--jobserver-auth=").second.split(' ').first;
  if (Address.empty() || Limit == 1)
    return;
  // LLVM's client complains of a server that it cannot reach.
  auto [Read, Write] = Address.split(',');
  if (Address.consume_front("fifo:") ? sys::fs::exists(Address)
                                     : isPipe(Read) && isPipe(Write))
    Server = JobserverClient::getInstance();
  // make before 4.4 hides the server from most recipes. Other compilers are
  // running, then, so only overlap the host side with the device side.
  if (!Server && !Threads)
    Limit = 2;
}

bool Slots::grow(unsigned Running) {
  if (Running >= Limit)
    return false;
  if (!Server || Running < Held.size())
    return true;
  JobSlot Slot = Server->tryAcquire();
  if (Slot.isValid())
    Held.push_back(std::move(Slot));
  return Running < Held.size();
}

void Slots::shrink(unsigned Running) {
  // The first slot, which is the process's own, is the last to go.
  for (; Held.size() > Running; Held.pop_back())
    Server->release(std::move(Held.back()));
}

void RepeatFilter::print(StringRef Log, raw_ostream &OS) {
  // A warning runs from its "In file included from" lines to the next one's.
  struct Message {
    std::string Text;
    std::string Headline;
  };
  std::vector<Message> Messages(1);
  std::string Includes;
  while (!Log.empty()) {
    StringRef Line = Log.take_front(Log.split('\n').first.size() + 1);
    Log = Log.drop_front(Line.size());
    if (Line.starts_with("In file included from")) {
      Includes += Line;
      continue;
    }
    if (!Line.starts_with(" ") && Line.contains("warning: "))
      Messages.push_back({"", Line.str()});
    else if (!Line.starts_with(" ") && Line.contains("error: "))
      Messages.emplace_back();
    Messages.back().Text += std::exchange(Includes, "") + Line.str();
  }
  for (const Message &M : Messages)
    if (M.Headline.empty() || !Seen.contains(M.Headline))
      OS << M.Text;
  OS << Includes;
  for (const Message &M : Messages)
    Seen.insert(M.Headline);
}

void cudaclang::keepThreadToOneCore() {
  cpu_set_t Cores;
  CPU_ZERO(&Cores);
  CPU_SET(sched_getcpu(), &Cores);
  sched_setaffinity(0, sizeof Cores, &Cores);
}

JobID JobGraph::add(Job New) {
  Jobs.push_back(std::move(New));
  return Jobs.size() - 1;
}

static void describeJob(const Job &J, raw_ostream &OS) {
  OS << "#$ " + J.Description + "\n";
}

void JobGraph::describe(raw_ostream &OS) const {
  for (const Job &J : Jobs)
    describeJob(J, OS);
}

/// The whole of a job's thread.
static void runJob(Job &J, Progress &P, bool Trace) {
  if (Trace)
    timeTraceProfilerInitialize(TraceGranularity, "cudaclang");
  guardStack(StackBytes, [&] {
    TimeTraceScope Scope(J.Name, J.Description);
    raw_string_ostream Log(P.Log);
    if (Error E = J.Run(Log))
      P.Failure = std::move(E);
  });
  if (Trace)
    timeTraceProfilerFinishThread();
}

Error JobGraph::run(unsigned Threads, bool Verbose, raw_ostream &OS) {
  Slots Room(Threads);
  RepeatFilter Filter;
  std::vector<Progress> States(Jobs.size());
  std::mutex Mutex;
  std::condition_variable Changed;
  std::unique_lock Lock(Mutex);
  bool Trace = timeTraceProfilerEnabled();

  // Jobs from End on come after a failure, and no longer matter.
  JobID End = Jobs.size(), Printed = 0;
  unsigned Running = 0;
  auto HasEnded = [&](JobID ID) {
    return States[ID].State == Progress::Joined;
  };
  for (;;) {
    for (auto [ID, P] : enumerate(States)) {
      if (P.State != Progress::Finished)
        continue;
      P.Thread.join();
      P.State = Progress::Joined;
      --Running;
      if (P.Failure)
        End = std::min(End, ID + 1);
    }
    for (; Printed < End && HasEnded(Printed); ++Printed) {
      if (Verbose)
        describeJob(Jobs[Printed], OS);
      Filter.print(States[Printed].Log, OS);
    }
    for (JobID ID = Printed; ID < End; ++ID) {
      Progress &P = States[ID];
      if (P.State != Progress::Waiting || !all_of(Jobs[ID].After, HasEnded))
        continue;
      if (!Room.grow(Running))
        break;
      ++Running;
      P.State = Progress::Running;
      P.Thread = llvm::thread(std::optional(StackBytes), [&, ID] {
        runJob(Jobs[ID], States[ID], Trace);
        std::lock_guard Guard(Mutex);
        States[ID].State = Progress::Finished;
        Changed.notify_one();
      });
    }
    Room.shrink(Running);
    if (!Running)
      break;
    // Nothing announces that make has a slot to spare.
    Changed.wait_for(Lock, std::chrono::milliseconds(50));
  }

  for (Progress &P : drop_begin(States, End))
    if (P.Failure)
      consumeError(std::move(*P.Failure));
  return End && States[End - 1].Failure ? std::move(*States[End - 1].Failure)
                                        : Error::success();
}
