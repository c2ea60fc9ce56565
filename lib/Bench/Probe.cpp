//===- Probe.cpp - Times kernels from inside the measured program ---------===//
//
// The CUDA driver loads this library into any process that has
// CUDA_INJECTION64_PATH set, so the program is measured as it was built. CUPTI
// gives the start and end of each kernel on the device's clock, and calls back
// around each driver call. No LLVM here: see ProbeLog.h for the way back.
//
//===----------------------------------------------------------------------===//

#include "ProbeLog.h"
#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cupti.h>
#include <fcntl.h>
#include <fstream>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <sys/file.h>
#include <thread>
#include <vector>

using namespace cudaclang::bench;
using namespace std::chrono_literals;

namespace {

/// Lets several programs run at once while only one has work on the GPU. A
/// process takes the lock to submit work, and gives it up once it has waited
/// for that work and then left the driver alone for a while. Creating a context
/// interrupts others' kernels too, so processes that are starting share it.
class Turn {
public:
  explicit Turn(const char *Path)
      : File(open(Path, O_CREAT | O_RDWR | O_CLOEXEC, 0600)) {
    setLock(LOCK_SH);
    std::thread([this] {
      for (;;) {
        std::this_thread::sleep_for(10ms);
        std::lock_guard Guard(Mutex);
        if (Drained && !CalledLately)
          setLock(LOCK_UN);
        CalledLately = false;
      }
    }).detach();
  }

  void beforeSubmitting() {
    std::lock_guard Guard(Mutex);
    setLock(LOCK_EX);
    Drained = false;
  }

  void afterWaiting() {
    std::lock_guard Guard(Mutex);
    Drained = CalledLately = true;
  }

  /// The context must exist by now.
  void afterAllocating() {
    std::lock_guard Guard(Mutex);
    Drained |= Held == LOCK_SH;
  }

private:
  void setLock(int Wanted) {
    while (Held != Wanted)
      if (flock(File, Wanted) == 0 || errno != EINTR)
        Held = Wanted;
  }

  std::mutex Mutex;
  int File;
  int Held = LOCK_UN;
  bool Drained = false, CalledLately = false;
};

struct KernelTotal {
  uint64_t Launches = 0, Nanoseconds = 0;
};

struct Observations {
  std::mutex Mutex;
  /// The correlation number of each call of cuProfilerStart, in order.
  std::vector<uint32_t> SectionStarts;
  std::map<std::pair<size_t, std::string>, KernelTotal> Kernels;
  /// A sum of hashes, so that the order of the copies does not matter.
  uint64_t Copies = 0;
  std::string Device;
  std::string Problem;
};

} // namespace

// Never destroyed: CUPTI may call back while the process exits.
static Observations &Seen = *new Observations;
static Turn *GPUTurn = nullptr;

static bool check(CUptiResult Result) {
  if (Result == CUPTI_SUCCESS)
    return true;
  const char *Message = "unknown";
  cuptiGetResultString(Result, &Message);
  Seen.Problem = Message;
  return false;
}

static void CUPTIAPI lendBuffer(uint8_t **Buffer, size_t *Size,
                                size_t *MaxRecords) {
  *Size = 4 << 20;
  *Buffer = static_cast<uint8_t *>(std::malloc(*Size));
  *MaxRecords = 0;
}

static void CUPTIAPI readBuffer(CUcontext Context, uint32_t Stream,
                                uint8_t *Buffer, size_t, size_t Filled) {
  std::lock_guard Guard(Seen.Mutex);
  CUpti_Activity *Record = nullptr;
  while (cuptiActivityGetNextRecord(Buffer, Filled, &Record) == CUPTI_SUCCESS) {
    // Later versions of a record only add fields.
    if (Record->kind == CUPTI_ACTIVITY_KIND_DEVICE) {
      if (Seen.Device.empty())
        Seen.Device = reinterpret_cast<CUpti_ActivityDevice5 *>(Record)->name;
      continue;
    }
    const auto &Kernel = *reinterpret_cast<CUpti_ActivityKernel9 *>(Record);
    // The program exited without waiting for this one.
    if (Kernel.end <= Kernel.start)
      continue;
    size_t Section =
        std::upper_bound(Seen.SectionStarts.begin(), Seen.SectionStarts.end(),
                         Kernel.correlationId) -
        Seen.SectionStarts.begin();
    KernelTotal &Total = Seen.Kernels[{Section, Kernel.name}];
    ++Total.Launches;
    Total.Nanoseconds += Kernel.end - Kernel.start;
  }
  size_t Dropped = 0;
  cuptiActivityGetNumDroppedRecords(Context, Stream, &Dropped);
  if (Dropped)
    Seen.Problem = "CUPTI dropped records";
  std::free(Buffer);
}

static void CUPTIAPI onDriverCall(void *, CUpti_CallbackDomain,
                                  CUpti_CallbackId, const void *Data) {
  const auto &Call = *static_cast<const CUpti_CallbackData *>(Data);
  auto Is = [Name =
                 std::string_view(Call.functionName)](std::string_view Prefix) {
    return Name.substr(0, Prefix.size()) == Prefix;
  };

  if (Call.callbackSite == CUPTI_API_ENTER) {
    if (GPUTurn && (Is("cuLaunch") || Is("cuGraphLaunch") || Is("cuMemcpy") ||
                    Is("cuMemset")))
      GPUTurn->beforeSubmitting();
    if (Is("cuDevicePrimaryCtxReset") || Is("cuCtxDestroy"))
      cuptiActivityFlushAll(0);
    if (Is("cuProfilerStart")) {
      std::lock_guard Guard(Seen.Mutex);
      Seen.SectionStarts.push_back(Call.correlationId);
    }
    return;
  }

  if (GPUTurn && Is("cuMemAlloc"))
    GPUTurn->afterAllocating();
  bool CopiedBack = Is("cuMemcpyDtoH_v2");
  if (GPUTurn && (CopiedBack || Is("cuCtxSynchronize") || Is("cuMemFree_v2")))
    GPUTurn->afterWaiting();
  if (CopiedBack &&
      *static_cast<CUresult *>(Call.functionReturnValue) == CUDA_SUCCESS) {
    const auto &Copy =
        *static_cast<const cuMemcpyDtoH_v2_params *>(Call.functionParams);
    size_t Hash = std::hash<std::string_view>()(
        {static_cast<const char *>(Copy.dstHost), Copy.ByteCount});
    std::lock_guard Guard(Seen.Mutex);
    Seen.Copies += Hash;
  }
}

static void writeLog() {
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  if (GPUTurn)
    GPUTurn->afterWaiting();
  std::lock_guard Guard(Seen.Mutex);
  std::ofstream Log(std::getenv(ProbeLogVariable), std::ios::app);
  Log.imbue(std::locale::classic());
  for (const auto &[Key, Total] : Seen.Kernels)
    Log << "kernel " << Key.first << ' ' << Total.Launches << ' '
        << Total.Nanoseconds << ' ' << Key.second << '\n';
  if (Seen.Copies)
    Log << "copies " << Seen.Copies << '\n';
  Log << "device " << Seen.Device << '\n';
  if (!Seen.Problem.empty())
    Log << "error " << Seen.Problem << '\n';
}

/// The driver calls this, by name, as it starts.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int InitializeInjection() {
  if (!std::getenv(ProbeLogVariable))
    return 0;
  if (const char *Lock = std::getenv(ProbeLockVariable))
    GPUTurn = new Turn(Lock);
  std::atexit(writeLog);
  CUpti_SubscriberHandle Subscriber;
  return check(cuptiSubscribe(&Subscriber, onDriverCall, nullptr)) &&
         check(cuptiEnableDomain(1, Subscriber, CUPTI_CB_DOMAIN_DRIVER_API)) &&
         check(cuptiActivityRegisterCallbacks(lendBuffer, readBuffer)) &&
         check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_DEVICE)) &&
         check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
}
