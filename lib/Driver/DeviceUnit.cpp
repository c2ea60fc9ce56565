//===- DeviceUnit.cpp - From one file with device code to its output ------===//

#include "DeviceUnit.h"
#include "HostObject.h"
#include "HostRuntime.h"
#include "PtxasReport.h"
#include "cudaclang/Frontend/UnitIdentifier.h"
#include "cudaclang/Support/Subprocess.h"
#include "cudaclang/Transforms/DeviceModule.h"
#include "cudaclang/Transforms/FastPaths/FastPaths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"

using namespace llvm;
using namespace cudaclang;

Error DeviceUnit::parse(Translation &Into, Side Which, StringRef Arch,
                        raw_ostream &Log) const {
  Into.Context = std::make_unique<LLVMContext>();
  if (Source.Kind == InputKind::IR) {
    handleDiagnostics(*Into.Context, Log);
    Into.Result.Dependencies = {{Source.Path}};
    return readDeviceModule(Source.Path, *Into.Context)
        .moveInto(Into.Result.Module);
  }
  FrontendOptions Options = Frontend;
  Options.Input = Source.Path;
  Options.Arch = Arch;
  return compileToIR(Options, Which, *Into.Context, Log).moveInto(Into.Result);
}

Error DeviceUnit::parseHost(raw_ostream &Log) {
  if (Error E = parse(Host, Side::Host, S.Code.back().Arch, Log))
    return E;
  // Here, since even reading a module fills caches that threads cannot share.
  if (S.FastPaths != FastPathLevel::Off)
    Hints = collectLaunchHints(*Host.Result.Module);
  return Error::success();
}

void DeviceUnit::release(Translation &Side) const {
  if (Frontend.LeakMemory)
    return;
  Side.Result.Module.reset();
  Side.Context.reset();
}

static Error keepIR(const Module &M, StringRef Path) {
  if (Path.empty())
    return Error::success();
  std::string Text;
  raw_string_ostream(Text) << M;
  return writeScratchFile(Path, Text);
}

Error DeviceUnit::optimizeDevice(DeviceSide &Device, Goal Make,
                                 raw_ostream &Log) {
  PipelineOptions &Options = Device.Options;
  if (!S.OptimizeDevice)
    Options.Level = OptimizationLevel::O0;
  // Only an object has launch stubs to choose a variant.
  Options.FastPaths.Level = Make == Goal::Object
                                ? S.FastPaths
                                : std::min(S.FastPaths, FastPathLevel::Kernel);
  Options.FastPaths.MaxRegisters = S.MaxRegisters;
  Options.LibDevice = S.cuda().LibDevice;
  Options.FuseMultiplyAdd = Frontend.Math.FuseMultiplyAdd;
  Options.Relocatable = Frontend.Relocatable;
  Options.FastPaths.Hints = Hints;
  return runPipeline(Device, Device.Plans, Log);
}

Error DeviceUnit::runPipeline(DeviceSide &Device, LaunchPlans &Plans,
                              raw_ostream &Log) const {
  Device.Options.FastPaths.Plans = &Plans;
  // nvlink would otherwise take two objects' variants of a template for one.
  if (Frontend.Relocatable)
    Plans.Suffix = "$" + unitIdentifier(Source.Path, Frontend);
  Expected<DeviceTarget> Target = DeviceTarget::create(
      Device.Code->Arch, S.cuda().PTXVersion,
      S.OptimizeDevice ? CodeGenOptLevel::Aggressive : CodeGenOptLevel::None);
  if (!Target)
    return Target.takeError();
  Device.Target.emplace(std::move(*Target));

  Module &M = *Device.Result.Module;
  handleDiagnostics(*Device.Context, Log, S.Explain ? &Device.Report : nullptr);
  if (S.Explain)
    Device.Report.addKernels(M);
  if (Error E = keepIR(M, Device.ParsedPath))
    return E;
  if (Error E = Device.Target->optimize(M, Device.Options))
    return E;
  for (const Function &F : M)
    if (F.hasFnAttribute(FastPathAttribute) &&
        !F.hasFnAttribute(VariantOfAttribute))
      Device.MustNotSpill.insert(F.getName());
  return keepIR(M, Device.OptimizedPath);
}

Error DeviceUnit::emitPTX(DeviceSide &Device, const Destination &To,
                          raw_ostream &Log) {
  Module &M = *Device.Result.Module;
  handleDiagnostics(*Device.Context, Log);
  // The lines were only for --explain.
  if (S.Explain && !S.LineInfo && Source.Kind == InputKind::CUDA)
    StripDebugInfo(M);
  Expected<std::string> PTX = Device.Target->emitPTX(M);
  if (!PTX)
    return PTX.takeError();
  release(Device);
  return Work.write(To, *PTX);
}

/// A fast path shares its kernel's registers, so if it spills it can slow every
/// launch. Such kernels are compiled again with a smaller one, or none.
Error DeviceUnit::assemble(DeviceSide &Device, const Destination &PTX,
                           ArrayRef<Words> Commands, raw_ostream &Log) {
  if (S.Threads == 1)
    keepThreadToOneCore();
  std::string Report;
  raw_string_ostream Collect(Report);
  bool AskForSpills = !S.PtxasStatistics && !Device.MustNotSpill.empty();
  auto Show = [&] {
    Log << (AskForSpills ? withoutStatistics(Report) : Report);
  };
  for (Words Command : Commands) {
    if (AskForSpills)
      Command.emplace_back("-v");
    if (Error E = Work.runCommand(Command, Collect)) {
      Show();
      return E;
    }
  }
  bool Again = false;
  for (StringRef Symbol : spillingFunctions(Report))
    if (Device.MustNotSpill.erase(Symbol)) {
      ++Device.Options.FastPaths.Spills[Symbol];
      Again = true;
    }
  if (!Again) {
    Show();
    return Error::success();
  }

  Device.Result.Module.reset();
  Device.Report = {};
  Device.MustNotSpill.clear();
  if (Error E = parse(Device, Side::Device, Device.Code->Arch, Log))
    return E;
  // The variants come out as before, and the host has their plans already.
  LaunchPlans Repeated;
  if (Error E = runPipeline(Device, Repeated, Log))
    return E;
  if (Error E = emitPTX(Device, PTX, Log))
    return E;
  return assemble(Device, PTX, Commands, Log);
}

Expected<bool> DeviceUnit::installVariants() {
  LaunchPlans &Common = Devices.front().Plans;
  for (const DeviceSide &Device : drop_begin(Devices))
    Common.intersect(Device.Plans);
  return rewriteLaunchStubs(*Host.Result.Module, Common);
}

Error DeviceUnit::compileHost(raw_ostream &Log) {
  Expected<bool> HasVariants = installVariants();
  if (!HasVariants)
    return HasVariants.takeError();
  if (Error E = optimizeHostModule(Host.Result, Log))
    return E;
  // Our run-time code is optimised already.
  if (*HasVariants)
    if (Error E = linkHostRuntime(*Host.Result.Module, "launch"))
      return E;
  if (Error E = bridgeOpenMP(*Host.Result.Module))
    return E;
  if (Error E = emitHostObject(Host.Result, HostObject, Log))
    return E;
  release(Host);
  return Error::success();
}

Error DeviceUnit::embed(StringRef Fatbin, const Destination &To) {
  Expected<std::string> Bytes = readFile(Fatbin);
  if (!Bytes)
    return Bytes.takeError();
  SmallVector<char, 0> Object = std::move(HostObject);
  if (Error E = spliceFatbinary(Object, *Bytes))
    return E;
  return Work.write(To, StringRef(Object.data(), Object.size()));
}

Job DeviceUnit::makeJob(StringRef Step, StringRef Arch, JobList After,
                        unique_function<Error(raw_ostream &)> Run) const {
  return {Step.str(),
          "[" + Step.lower() + "] " + quoteForShell(Source.Path) +
              (Arch.empty() ? "" : " for " + virtualName(Arch)),
          std::move(After), std::move(Run)};
}

std::string DeviceUnit::intermediateFor(const DeviceCode &Code,
                                        StringRef Suffix) const {
  return Work.intermediate(
      Source.Path,
      (S.Code.size() > 1 ? "." + virtualName(Code.Arch) : "") + Suffix);
}

Product DeviceUnit::copySource(StringRef Suffix) const {
  std::string Copy = Work.intermediate(Source.Path, Suffix);
  return {Copy, {Work.addCopy({Source.Path, {}}, {Copy})}};
}

Product DeviceUnit::planPTX(const DeviceCode &Code, Goal Make,
                            const Destination &To) {
  DeviceSide &Device = Devices.emplace_back();
  Device.Code = &Code;
  if (S.KeepDir) {
    Device.ParsedPath = intermediateFor(Code, ".parsed.ll");
    Device.OptimizedPath = intermediateFor(Code, ".optimized.ll");
  }
  JobList Parsed = {Work.Jobs.add(
      makeJob("Parse device", Code.Arch, {}, [this, &Device](raw_ostream &Log) {
        return parse(Device, Side::Device, Device.Code->Arch, Log);
      }))};
  if (Make == Goal::Object && HostParsed.empty())
    HostParsed = {
        Work.Jobs.add(makeJob("Parse host", "", {}, [this](raw_ostream &Log) {
          return parseHost(Log);
        }))};
  append_range(Parsed, HostParsed);

  JobID Optimized =
      Work.Jobs.add(makeJob("Optimise device", Code.Arch, Parsed,
                            [this, &Device, Make](raw_ostream &Log) {
                              return optimizeDevice(Device, Make, Log);
                            }));
  DevicesOptimized.push_back(Optimized);
  return {To.Path,
          {Work.Jobs.add(makeJob("Emit PTX", Code.Arch, {Optimized},
                                 [this, &Device, To](raw_ostream &Log) {
                                   return emitPTX(Device, To, Log);
                                 }))}};
}

JobList DeviceUnit::planImages(const DeviceCode &Code, Goal Make,
                               std::vector<Image> &Images) {
  Product PTX = Source.Kind == InputKind::PTX
                    ? copySource(".ptx")
                    : planPTX(Code, Make, {intermediateFor(Code, ".ptx")});
  std::vector<Words> Commands;
  for (const std::string &Machine : Code.Machines) {
    Images.push_back(
        {/*IsPTX=*/false, Machine,
         Work.intermediate(Source.Path, "." + Machine + ".cubin")});
    Commands.push_back(ptxasCommand(S, Machine, PTX.Path, Images.back().Path));
  }
  if (Code.EmbedPTX)
    Images.push_back({/*IsPTX=*/true, Code.Arch, PTX.Path});
  if (Source.Kind == InputKind::PTX || Commands.empty()) {
    JobList Jobs = PTX.After;
    for (const Words &Command : Commands)
      Jobs.push_back(Work.addCommand(Command, PTX.After));
    return Jobs;
  }
  return {Work.Jobs.add(
      {"ptxas", join(map_range(Commands, quoteCommand), " && "), PTX.After,
       [this, &Device = Devices.back(), PTX, Commands](raw_ostream &Log) {
         return assemble(Device, {PTX.Path}, Commands, Log);
       }})};
}

JobID DeviceUnit::planObject(const Product &Fatbin, const Destination &To) {
  JobList Ready = Fatbin.After;
  Ready.push_back(Work.Jobs.add(
      makeJob("Compile host", "", DevicesOptimized,
              [this](raw_ostream &Log) { return compileHost(Log); })));
  return Work.Jobs.add(
      {"Embed", "[embed] " + quoteCommand({Fatbin.Path, "-o", To.Path}), Ready,
       [this, Fatbin, To](raw_ostream &) { return embed(Fatbin.Path, To); }});
}

JobID DeviceUnit::plan(Goal Make, const Destination &To) {
  if (Make == Goal::PTX)
    return planPTX(S.Code.front(), Make, To).After.front();

  std::vector<Image> Images;
  JobList Assembled;
  for (const DeviceCode &Code : S.Code) {
    if (Source.Kind == InputKind::Cubin) {
      Product Cubin = copySource(".cubin");
      append_range(Assembled, Cubin.After);
      for (const std::string &Machine : Code.Machines)
        Images.push_back({/*IsPTX=*/false, Machine, Cubin.Path});
    } else {
      append_range(Assembled, planImages(Code, Make, Images));
    }
  }
  if (Make == Goal::Cubin)
    return Work.addCopy({Images.front().Path, Assembled}, To);

  Product Fatbin = {Work.intermediate(Source.Path, ".fatbin"), {}};
  Fatbin.After = {Work.addLocalCommand(
      fatbinaryCommand(S, Images, Source.Path, Fatbin.Path), Assembled)};
  return Make == Goal::Fatbin ? Work.addCopy(Fatbin, To)
                              : planObject(Fatbin, To);
}

std::vector<Dependency> DeviceUnit::dependencies() const {
  std::vector<Dependency> All = {{Source.Path}};
  for (const DeviceSide &Device : Devices)
    append_range(All, Device.Result.Dependencies);
  append_range(All, Host.Result.Dependencies);
  return All;
}

ArrayRef<KernelSignature> DeviceUnit::kernels() const {
  if (Devices.empty())
    return {};
  return Devices.back().Result.Kernels;
}

Explanation DeviceUnit::explanation() const {
  Explanation All;
  for (const DeviceSide &Device : Devices)
    All.merge(Device.Report);
  return All;
}
