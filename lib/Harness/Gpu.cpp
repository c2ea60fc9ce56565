//===- Gpu.cpp - Running kernels through the CUDA driver ------------------===//

#include "cudaclang/Harness/Gpu.h"
#include "CudaDriver.h"
#include "Failure.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include <cstdio>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

using Handle = CudaDriver::Handle;
using Address = CudaDriver::Address;

static constexpr unsigned WarmUpRuns = 3;

namespace {

class DriverGpu final : public Gpu {
public:
  Error open();
  std::string name() const override;
  std::string architecture() const override;
  unsigned multiprocessors() const override {
    return attribute(CudaDriver::MultiprocessorCount);
  }
  Expected<std::unique_ptr<Executable>> load(StringRef Image) override;
  Expected<Interface> describe(StringRef Image) override;

  int attribute(CudaDriver::DeviceAttribute Which) const {
    int Value = 0;
    Driver.DeviceGetAttribute(&Value, Which, Device);
    return Value;
  }

  CudaDriver Driver;

private:
  Expected<std::string> assemble(StringRef Image) const;

  int Device = 0;
};

/// While this lives, what the driver prints for a kernel goes nowhere.
class Silence {
public:
  Silence() : Saved(dup(STDOUT_FILENO)) {
    redirect(::open("/dev/null", O_WRONLY));
  }
  ~Silence() { redirect(Saved); }

private:
  static void redirect(int To) {
    std::fflush(stdout);
    dup2(To, STDOUT_FILENO);
    close(To);
  }

  int Saved;
};

/// What one run holds on the device. The module is loaded afresh, so that its
/// variables start afresh.
class DeviceRun {
public:
  DeviceRun(const DriverGpu &Device, BoundLaunch &Bound, const Dispatch &How)
      : Device(Device), Driver(Device.Driver), Bound(Bound), How(How) {}
  ~DeviceRun();

  Expected<RunReport> run(const std::string &Binary, unsigned TimedRuns);

private:
  Error loadKernel(const std::string &Binary);
  Expected<Address> allocate(uint64_t Size);
  Error placeBuffers();
  Error upload();
  /// Keeps a copy of the inputs on the device, for the timed runs.
  Error saveInputs();
  Error launch();
  Error download();
  Expected<double> timeOneRun();
  Expected<GpuFigures> measure(unsigned Runs);

  const DriverGpu &Device;
  const CudaDriver &Driver;
  BoundLaunch &Bound;
  const Dispatch &How;
  Handle Module = nullptr, Kernel = nullptr, Start = nullptr, Stop = nullptr;
  /// By buffer; zero for a variable that the module no longer has.
  std::vector<Address> Addresses, Saved;
  std::vector<Address> Allocations;
};

class GpuExecutable final : public Executable {
public:
  GpuExecutable(const DriverGpu &Device, std::string Binary)
      : Device(Device), Binary(std::move(Binary)) {}

  Expected<RunReport> run(BoundLaunch &Bound, const Dispatch &How,
                          const RunOptions &Options) override {
    std::optional<Silence> Muted;
    if (Options.Quiet)
      Muted.emplace();
    return DeviceRun(Device, Bound, How).run(Binary, Options.TimedRuns);
  }

private:
  const DriverGpu &Device;
  std::string Binary;
};

} // namespace

DeviceRun::~DeviceRun() {
  for (Address Allocation : Allocations)
    Driver.Free(Allocation);
  for (Handle Event : {Start, Stop})
    if (Event)
      Driver.DestroyEvent(Event);
  if (Module)
    Driver.UnloadModule(Module);
}

Error DeviceRun::loadKernel(const std::string &Binary) {
  if (Error E = Driver.check(Driver.LoadModule(&Module, Binary.data()),
                             "loading the module"))
    return E;
  const std::string &Entry = How.Entry;
  if (Error E = Driver.check(Driver.GetFunction(&Kernel, Module, Entry.c_str()),
                             "finding the entry " + Entry))
    return E;
  int Limit = 0;
  Driver.GetAttribute(&Limit, CudaDriver::MaxThreadsPerBlock, Kernel);
  if (volume(How.Shape.Block) > uint64_t(Limit))
    return failure("a block of {0} threads is impossible; its registers and "
                   "launch bounds allow 1 to {1}",
                   volume(How.Shape.Block), Limit);
  uint32_t Shared = How.Shape.SharedBytes;
  return Driver.check(
      Driver.SetAttribute(Kernel, CudaDriver::MaxDynamicSharedBytes, Shared),
      "asking for " + Twine(Shared) + " bytes of shared memory");
}

Expected<Address> DeviceRun::allocate(uint64_t Size) {
  Address Result = 0;
  if (Error E =
          Driver.check(Driver.Allocate(&Result, std::max<size_t>(Size, 1)),
                       "allocating " + Twine(Size) + " bytes"))
    return E;
  return Allocations.emplace_back(Result);
}

Error DeviceRun::placeBuffers() {
  for (const Buffer &Next : Bound.Buffers) {
    Address &Place = Addresses.emplace_back(0);
    if (Next.Symbol.empty()) {
      if (Error E = allocate(Next.Data.size()).moveInto(Place))
        return E;
      continue;
    }
    size_t Size = 0;
    CudaDriver::Status Result =
        Driver.GetGlobal(&Place, &Size, Module, Next.Symbol.c_str());
    if (Result != CudaDriver::NotFound)
      if (Error E = Driver.check(Result, "finding " + Next.Name))
        return E;
  }
  return Error::success();
}

Error DeviceRun::upload() {
  for (auto [Next, Place] : zip(Bound.Buffers, Addresses))
    if (Place && Next.IsGiven)
      if (Error E = Driver.check(
              Driver.Upload(Place, Next.Data.data(), Next.Data.size()),
              "copying " + Next.Name + " to the GPU"))
        return E;
  return Error::success();
}

Error DeviceRun::saveInputs() {
  for (auto [Next, Place] : zip(Bound.Buffers, Addresses)) {
    if (Error E = allocate(Next.Data.size()).moveInto(Saved.emplace_back()))
      return E;
    if (Place)
      Driver.Copy(Saved.back(), Place, Next.Data.size());
  }
  return Error::success();
}

Error DeviceRun::launch() {
  const auto &[Grid, Block, Shared] = How.Shape;
  return Driver.check(
      Driver.LaunchKernel(Kernel, Grid[0], Grid[1], Grid[2], Block[0], Block[1],
                          Block[2], Shared, nullptr,
                          Bound.parameterAddresses(How).data(), nullptr),
      "launching");
}

Error DeviceRun::download() {
  if (Error E = Driver.check(Driver.Synchronize(), "running on the GPU"))
    return failure("{0}; --device cpu can say where", toString(std::move(E)));
  for (auto [Next, Place] : zip(Bound.Buffers, Addresses))
    if (Place)
      if (Error E = Driver.check(
              Driver.Download(Next.Data.data(), Place, Next.Data.size()),
              "copying " + Next.Name + " from the GPU"))
        return E;
  return Error::success();
}

Expected<double> DeviceRun::timeOneRun() {
  // A failure in these calls is sticky, so Synchronize reports it.
  for (auto [Next, Place, Copy] : zip(Bound.Buffers, Addresses, Saved))
    if (Place)
      Driver.Copy(Place, Copy, Next.Data.size());
  Driver.RecordEvent(Start, nullptr);
  if (Error E = launch())
    return E;
  Driver.RecordEvent(Stop, nullptr);
  float Milliseconds = 0;
  Error Problems[] = {
      Driver.check(Driver.Synchronize(), "running on the GPU"),
      Driver.check(Driver.ElapsedTime(&Milliseconds, Start, Stop), "timing")};
  if (Error E = firstOf(Problems))
    return E;
  return Milliseconds * 1e-3;
}

Expected<GpuFigures> DeviceRun::measure(unsigned Runs) {
  Silence Muted;
  GpuFigures Figures;
  Driver.CreateEvent(&Start, 0);
  Driver.CreateEvent(&Stop, 0);
  for (unsigned I = 0; I != WarmUpRuns + Runs; ++I) {
    Expected<double> Time = timeOneRun();
    if (!Time)
      return Time.takeError();
    if (I >= WarmUpRuns)
      Figures.Times.push_back(*Time);
  }
  sort(Figures.Times);

  int Blocks = 0, Threads = volume(How.Shape.Block);
  Driver.GetAttribute(&Figures.Registers, CudaDriver::NumRegisters, Kernel);
  Driver.GetAttribute(&Figures.LocalBytes, CudaDriver::LocalSizeBytes, Kernel);
  Driver.ResidentBlocks(&Blocks, Kernel, Threads, How.Shape.SharedBytes);
  Figures.Occupancy = double(Blocks) * alignTo(Threads, 32) /
                      Device.attribute(CudaDriver::MaxThreadsPerMultiprocessor);
  return Figures;
}

Expected<RunReport> DeviceRun::run(const std::string &Binary,
                                   unsigned TimedRuns) {
  if (Error E = loadKernel(Binary))
    return E;
  if (Error E = placeBuffers())
    return E;
  Bound.relocate(Addresses);
  scope_exit Restore([&] { Bound.unrelocate(Addresses); });
  if (Error E = upload())
    return E;
  if (TimedRuns)
    if (Error E = saveInputs())
      return E;
  if (Error E = launch())
    return E;
  if (Error E = download())
    return E;
  RunReport Report;
  if (TimedRuns)
    if (Error E = measure(TimedRuns).moveInto(Report.Gpu))
      return E;
  return Report;
}

Error DriverGpu::open() {
  if (Error E = CudaDriver::load().moveInto(Driver))
    return E;
  Handle Context = nullptr;
  CudaDriver::Status Result = Driver.Init(0);
  if (!Result)
    Result = Driver.DeviceGet(&Device, 0);
  if (!Result)
    Result = Driver.RetainContext(&Context, Device);
  if (!Result)
    Result = Driver.SetContext(Context);
  return Driver.check(Result, "starting CUDA");
}

std::string DriverGpu::name() const {
  char Name[256] = "the GPU";
  Driver.DeviceGetName(Name, sizeof Name, Device);
  return Name;
}

std::string DriverGpu::architecture() const {
  return formatv("sm_{0}{1}", attribute(CudaDriver::CapabilityMajor),
                 attribute(CudaDriver::CapabilityMinor));
}

/// Turns PTX into a cubin once, as each run loads the module again.
Expected<std::string> DriverGpu::assemble(StringRef Image) const {
  std::string Text = Image.str();
  if (Image.contains('\0'))
    return Text;
  char Log[4096] = "";
  CudaDriver::JitOption Options[] = {CudaDriver::ErrorLogBuffer,
                                     CudaDriver::ErrorLogBufferSize};
  void *Values[] = {Log, reinterpret_cast<void *>(sizeof Log)};
  Handle Link = nullptr;
  if (Error E = Driver.check(Driver.LinkCreate(2, Options, Values, &Link),
                             "starting the driver's assembler"))
    return E;
  scope_exit Destroy([&] { Driver.LinkDestroy(Link); });
  const char *Binary = nullptr;
  size_t Size = 0;
  CudaDriver::Status Result =
      Driver.LinkAddData(Link, CudaDriver::PTX, Text.c_str(), Text.size() + 1,
                         "module", 0, nullptr, nullptr);
  if (!Result)
    Result = Driver.LinkComplete(Link, &Binary, &Size);
  if (Error E = Driver.check(Result, "assembling PTX"))
    return failure("{0}\n{1}", toString(std::move(E)), StringRef(Log).trim());
  return std::string(Binary, Size);
}

Expected<std::unique_ptr<Executable>> DriverGpu::load(StringRef Image) {
  Expected<std::string> Binary = assemble(Image);
  if (!Binary)
    return Binary.takeError();
  return std::make_unique<GpuExecutable>(*this, std::move(*Binary));
}

Expected<Interface> DriverGpu::describe(StringRef Image) {
  if (!Driver.GetParameter || !Driver.ListFunctions)
    return failure("this driver cannot describe kernels; give --signatures");
  Expected<std::string> Binary = assemble(Image);
  if (!Binary)
    return Binary.takeError();
  Handle Module = nullptr;
  if (Error E = Driver.check(Driver.LoadModule(&Module, Binary->data()),
                             "loading the module"))
    return E;
  scope_exit Unload([&] { Driver.UnloadModule(Module); });

  unsigned Count = 0;
  Driver.CountFunctions(&Count, Module);
  std::vector<Handle> Functions(Count);
  Driver.ListFunctions(Functions.data(), Count, Module);
  Interface Result;
  for (Handle Function : Functions) {
    const char *Entry = "";
    Driver.LoadFunction(Function);
    Driver.GetName(&Entry, Function);
    KernelSignature &Kernel = Result.Kernels.emplace_back();
    Kernel.Entry = Entry;
    Kernel.Name = sourceName(Entry);
    size_t Offset, Size;
    while (!Driver.GetParameter(Function, Kernel.Parameters.size(), &Offset,
                                &Size)) {
      SignatureField &Parameter = Kernel.Parameters.emplace_back();
      Parameter.Offset = Offset;
      Parameter.Type.Size = Size;
      Parameter.Type.Spelling = utostr(Size) + " bytes";
    }
  }
  return Result;
}

Expected<Gpu &> Gpu::get() {
  static DriverGpu Instance;
  static const std::string Problem = toString(Instance.open());
  if (!Problem.empty())
    return failure("no GPU: {0}", Problem);
  return Instance;
}
