//===- Cpu.cpp - Running device IR on the CPU -----------------------------===//

#include "cudaclang/Harness/Cpu.h"
#include "../Failure.h"
#include "Block.h"
#include "Jit.h"
#include "Lowering.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/IR/Verifier.h"
#include <cstring>

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;
using namespace cudaclang::harness::cpu;

static constexpr uint64_t MaxThreads = uint64_t(1) << 34;

namespace {

class CpuExecutable final : public Executable {
public:
  Error compile(Module &M, const CpuOptions &Options);
  Expected<RunReport> run(BoundLaunch &Bound, const Dispatch &How,
                          const RunOptions &Options) override;

private:
  void resetVariables();
  /// The memory of the variable that \p Mirror stands for, if it is there.
  char *storageOf(const Buffer &Mirror) const;
  Expected<RunReport> runKernel(BoundLaunch &Bound, const Dispatch &How,
                                ArrayRef<uint64_t> Addresses, bool InOrder);

  Layout Places;
  std::optional<Jit> Code;
  /// The first value of each variable; null for zeros.
  std::vector<void *> Images;
  bool Checks = true;
};

} // namespace

Error CpuExecutable::compile(Module &M, const CpuOptions &Options) {
  Checks = Options.Checks;
  if (Error E = lowerModule(M, Options, Places))
    return E;
  assert(!verifyModule(M, &errs()) && "lowering broke the module");
  Expected<Jit> Compiled = Jit::compile(M, Options.Quick);
  if (!Compiled)
    return Compiled.takeError();
  Code.emplace(std::move(*Compiled));

  for (auto &[Name, Kernel] : Places.Kernels) {
    Expected<void *> Address = Code->lookUp(Kernel.Symbol);
    if (!Address)
      return Address.takeError();
    Kernel.Run = reinterpret_cast<void (*)(void **)>(*Address);
  }
  Images.resize(Places.Variables.size());
  for (auto [Variable, Image] : zip(Places.Variables, Images))
    if (!Variable.Image.empty())
      if (Error E = Code->lookUp(Variable.Image).moveInto(Image))
        return E;
  return Error::success();
}

void CpuExecutable::resetVariables() {
  for (auto [Variable, Image] : zip(Places.Variables, Images)) {
    auto *Memory = reinterpret_cast<char *>(Variable.Begin);
    if (Image)
      std::memcpy(Memory, Image, Variable.Reach.Size);
    else if (Variable.Reach.Space != SharedSpace)
      std::memset(Memory, 0, Variable.Reach.Size);
  }
}

char *CpuExecutable::storageOf(const Buffer &Mirror) const {
  for (const ModuleVariable &Variable : Places.Variables)
    if (!Mirror.Symbol.empty() && Variable.Symbol == Mirror.Symbol &&
        Variable.Reach.Size == Mirror.Data.size())
      return reinterpret_cast<char *>(Variable.Begin);
  return nullptr;
}

Expected<RunReport> CpuExecutable::runKernel(BoundLaunch &Bound,
                                             const Dispatch &How,
                                             ArrayRef<uint64_t> Addresses,
                                             bool InOrder) {
  auto Found = Places.Kernels.find(How.Entry);
  if (Found == Places.Kernels.end())
    return failure("the module has no entry {0}", How.Entry);
  const KernelLayout &Kernel = Found->second;
  const Geometry &Shape = How.Shape;
  if (volume(Shape.Block) > Kernel.MaxThreads)
    return failure("a block of {0} threads is impossible; its launch bounds "
                   "allow 1 to {1}",
                   volume(Shape.Block), Kernel.MaxThreads);
  if (Kernel.StaticSharedBytes + Shape.SharedBytes > MaxSharedBytes)
    return failure("{0} bytes of dynamic shared memory are impossible; its "
                   "static ones leave {1}",
                   Shape.SharedBytes,
                   MaxSharedBytes - Kernel.StaticSharedBytes);
  if (volume(Shape.Grid) > MaxThreads / volume(Shape.Block))
    return failure("a launch on the CPU may have at most {0} threads",
                   MaxThreads);

  Objects Memory(Places, Kernel, Bound, Addresses, Checks, InOrder);
  LaunchState Launch{
      Places, Kernel, Memory, Shape, Bound.parameterAddresses(How),
      Checks, InOrder};
  RunReport Report;
  uint64_t Start = runtime::nanoseconds();
  if (Error E = runGrid(Launch).moveInto(Report.Printed))
    return E;
  Report.Seconds = (runtime::nanoseconds() - Start) * 1e-9;
  Report.TookFastPath = Launch.TookFastPath;
  Report.TookOriginalPath = Launch.TookOriginalPath;
  Report.Raced = Launch.Raced;
  Report.WritesRaced = Launch.WritesRaced;
  Report.Interleaved = Kernel.NeedsFibers;
  return Report;
}

Expected<RunReport> CpuExecutable::run(BoundLaunch &Bound, const Dispatch &How,
                                       const RunOptions &Options) {
  std::vector<uint64_t> Addresses = Bound.hostAddresses();
  Bound.relocate(Addresses);
  resetVariables();
  for (Buffer &Next : Bound.Buffers)
    if (char *Memory = storageOf(Next); Memory && Next.IsGiven)
      std::memcpy(Memory, Next.Data.data(), Next.Data.size());

  Expected<RunReport> Report =
      runKernel(Bound, How, Addresses, Options.InOrder);

  for (Buffer &Next : Bound.Buffers)
    if (char *Memory = storageOf(Next))
      std::memcpy(Next.Data.data(), Memory, Next.Data.size());
  Bound.unrelocate(Addresses);
  return Report;
}

Expected<std::unique_ptr<Executable>>
harness::compileForCpu(Module &M, const CpuOptions &Options) {
  auto Result = std::make_unique<CpuExecutable>();
  if (Error E = Result->compile(M, Options))
    return E;
  return Result;
}
