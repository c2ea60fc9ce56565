//===- Launch.cpp - Choose a variant when a kernel is launched ------------===//
//
// Copied as bitcode into each object that has variants, so it needs no link
// flag. It takes no lock and allocates nothing. It asks only the driver, whose
// errors the program never sees, and it launches once: whatever is in doubt
// goes to the original kernel, which then succeeds or fails as it would have.
//
//===----------------------------------------------------------------------===//

#include "cudaclang/Runtime/Launch.h"
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <pthread.h>

using namespace cudaclang::runtime;

extern "C" int cudaGetFuncBySymbol(void **Function, const void *Kernel);

namespace {

/// The driver API's numbers for what is asked of it.
enum : int {
  MultiprocessorCount = 16,
  MaxThreadsPerBlock = 0,
  StaticSharedBytes = 1,
  MaxDynamicSharedBytes = 8,
  SharedCarveout = 9,
  RequiredClusterWidth = 11,
};

/// What is settled once for the process.
struct Process {
  bool Reshapes, Traces;
  int (*GetContextID)(void *Context, unsigned long long *ID);
  int (*GetDevice)(int *Device);
  int (*GetDeviceAttribute)(int *Value, int Attribute, int Device);
  int (*GetFunctionAttribute)(int *Value, int Attribute, void *Function);
  int (*IsCapturing)(void *Stream, int *Status);
};

/// What cannot change about a kernel within one context. A context's ID is
/// never used again, so a reset leaves nothing stale.
struct Loaded {
  const Variants *Plan;
  unsigned long long Context;
  void *Function;
  int Multiprocessors, MaxThreads, StaticShared;
};

Process Settings;
pthread_once_t SettingsOnce = PTHREAD_ONCE_INIT;
constexpr unsigned CacheSize = 16;
thread_local Loaded Cache[CacheSize];

} // namespace

static void readSettings() {
  const char *Level = getenv("CUDACLANG_FAST_PATHS");
  const char *Trace = getenv("CUDACLANG_TRACE");
  Settings.Traces = Trace && *Trace && strcmp(Trace, "0") != 0;
  void *Driver = dlopen("libcuda.so.1", RTLD_NOW);
  auto Find = [&](auto &Entry, const char *Name) {
    void *Address = dlsym(Driver, Name);
    memcpy(&Entry, &Address, sizeof Address);
    return Address != nullptr;
  };
  Settings.Reshapes =
      (!Level || !*Level || strcmp(Level, "all") == 0) && Driver &&
      Find(Settings.GetContextID, "cuCtxGetId") &&
      Find(Settings.GetDevice, "cuCtxGetDevice") &&
      Find(Settings.GetDeviceAttribute, "cuDeviceGetAttribute") &&
      Find(Settings.GetFunctionAttribute, "cuFuncGetAttribute") &&
      Find(Settings.IsCapturing, "cuStreamIsCapturing");
}

/// The entry for \p Plan in the current context, or null if there is none.
static Loaded *lookUp(const Variants *Plan) {
  unsigned long long Context;
  if (Settings.GetContextID(nullptr, &Context))
    return nullptr;
  Loaded &Entry = Cache[(uintptr_t(Plan) / sizeof *Plan + Context) % CacheSize];
  if (Entry.Plan == Plan && Entry.Context == Context)
    return &Entry;
  Entry = {};
  int Device;
  if (Settings.GetDevice(&Device) ||
      Settings.GetDeviceAttribute(&Entry.Multiprocessors, MultiprocessorCount,
                                  Device))
    return nullptr;
  Entry.Plan = Plan;
  Entry.Context = Context;
  return &Entry;
}

/// Whether the original could be launched as asked, with the default settings
/// that a variant has. The program may have changed them at any time.
static bool hasDefaultSettings(Loaded &Entry, const void *Kernel,
                               const Geometry &Requested, size_t SharedBytes) {
  auto Ask = [&](int Attribute) {
    int Value;
    return Settings.GetFunctionAttribute(&Value, Attribute, Entry.Function)
               ? INT32_MIN
               : Value;
  };
  if (!Entry.Function) {
    // Only the runtime knows its handles. It fails where the launch would.
    if (cudaGetFuncBySymbol(&Entry.Function, Kernel))
      return false;
    Entry.MaxThreads = Ask(MaxThreadsPerBlock);
    Entry.StaticShared = Ask(StaticSharedBytes);
  }
  const uint32_t *Block = Requested.Block;
  constexpr int64_t DefaultSharedLimit = 48 * 1024;
  if (int(Block[0] * Block[1] * Block[2]) > Entry.MaxThreads ||
      SharedBytes > DefaultSharedLimit ||
      (SharedBytes &&
       (int64_t(SharedBytes) + Entry.StaticShared > DefaultSharedLimit ||
        int64_t(SharedBytes) > Ask(MaxDynamicSharedBytes))))
    return false;
  return Ask(SharedCarveout) == -1 && Ask(RequiredClusterWidth) == 0;
}

/// Returns why the original has to run, or null after filling in the choice.
static const char *decide(const Variants *Plan, const void *Kernel,
                          const Geometry &Requested, void **Arguments,
                          size_t SharedBytes, void *Stream,
                          const Mapping *&Chosen, Launch &Reshaped) {
  if (!Settings.Reshapes)
    return "reshaping is off";
  if (!isValid(Requested))
    return "the geometry is invalid";
  Verdict Found;
  Plan->Guard(Arguments, &Requested, &Found);
  if (!Found.Usable)
    return "the arguments fail the guard";
  Loaded *Entry = lookUp(Plan);
  if (!Entry)
    return "there is no context yet";
  Chosen = choose(Plan->Mappings, Plan->NumMappings, Found, Requested,
                  Entry->Multiprocessors, Reshaped);
  if (!Chosen || (SharedBytes && (Chosen->Flags & Mapping::Regroups)))
    return "no variant suits this launch";

  constexpr uintptr_t PerThreadStream = 2;
  if (!Stream && Plan->PerThreadStream)
    Stream = reinterpret_cast<void *>(PerThreadStream);
  if (int Capturing; Settings.IsCapturing(Stream, &Capturing) || Capturing)
    return "the stream is being captured";
  if (!hasDefaultSettings(*Entry, Kernel, Requested, SharedBytes))
    return "the kernel's attributes forbid it";
  return nullptr;
}

static void trace(const char *Name, const Geometry &G, const char *Why) {
  fprintf(stderr, "cudaclang: %s<<<(%u,%u,%u), (%u,%u,%u)>>>%s%s\n", Name,
          G.Grid[0], G.Grid[1], G.Grid[2], G.Block[0], G.Block[1], G.Block[2],
          Why ? " as written: " : "", Why ? Why : "");
}

int __cudaclang_launch(const void *Kernel, Dim3 Grid, Dim3 Block,
                       void **Arguments, size_t SharedBytes, void *Stream,
                       const Variants *Plan) {
  pthread_once(&SettingsOnce, readSettings);
  Geometry Requested = {{Grid.X, Grid.Y, Grid.Z}, {Block.X, Block.Y, Block.Z}};
  const Mapping *Chosen;
  Launch Reshaped;
  if (const char *Why = decide(Plan, Kernel, Requested, Arguments, SharedBytes,
                               Stream, Chosen, Reshaped)) {
    if (Settings.Traces)
      trace(Plan->KernelName, Requested, Why);
    return Plan->Launch(Kernel, Grid, Block, Arguments, SharedBytes, Stream);
  }

  void *Extended[MaxParameters + 1];
  memcpy(Extended, Arguments, Plan->NumParameters * sizeof(void *));
  Extended[Plan->NumParameters] = &Reshaped.Argument;
  const Geometry &G = Reshaped.Physical;
  if (Settings.Traces)
    trace(Plan->Names[Chosen->Variant], G, nullptr);
  return Plan->Launch(
      Plan->Names + Chosen->Variant, {G.Grid[0], G.Grid[1], G.Grid[2]},
      {G.Block[0], G.Block[1], G.Block[2]}, Extended, SharedBytes, Stream);
}
