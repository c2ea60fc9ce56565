//===- DeviceCode.cpp - From source or IR to a Program --------------------===//

#include "cudaclang/Harness/DeviceCode.h"
#include "../Failure.h"
#include "Describe.h"
#include "Planner.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "cudaclang/Frontend/Frontend.h"
#include "cudaclang/Harness/Cpu.h"
#include "cudaclang/Support/Diagnostics.h"
#include "cudaclang/Support/Remarks.h"
#include "cudaclang/Transforms/DeviceModule.h"
#include "cudaclang/Transforms/DeviceTarget.h"
#include "cudaclang/Transforms/FastPaths/GuardMarker.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

/// Below this many threads, better host code takes longer to make than it
/// saves.
static constexpr uint64_t MaxQuickThreads = 1 << 15;

DeviceCode::DeviceCode(CompileOptions Options)
    : Options(std::move(Options)), Reshaper(std::make_unique<Planner>()) {}
DeviceCode::~DeviceCode() = default;

Error DeviceCode::read() {
  handleDiagnostics(Context, errs());
  Expected<Toolkit> Cuda = Toolkit::find();
  if (Cuda) {
    Pipeline.LibDevice = Cuda->LibDevice;
    PTXVersion = Cuda->PTXVersion;
  }

  StringRef Extension = sys::path::extension(Options.Input);
  if (Extension == ".ll" || Extension == ".bc") {
    // IR needs a toolkit only if it calls libdevice.
    consumeError(Cuda.takeError());
    if (Error E = readDeviceModule(Options.Input, Context).moveInto(Source))
      return E;
    Names.Kernels = describeKernels(*Source);
    return Error::success();
  }

  if (!Cuda)
    return Cuda.takeError();
  if (Error E = Cuda->checkArchitecture(Options.Arch))
    return E;
  FrontendOptions Front;
  Front.Cuda = std::move(*Cuda);
  Front.Input = Options.Input;
  Front.Arch = Options.Arch;
  Front.Arguments = Options.Flags;
  Front.DeviceLineInfo = Front.ExtendedLambda = Front.RelaxedConstexpr = true;
  Expected<FrontendResult> Result =
      compileToIR(Front, Side::Device, Context, errs());
  if (!Result)
    return handleErrors(Result.takeError(), [](const ReportedError &) {
      return make_error<ReportedError>();
    });
  Source = std::move(Result->Module);
  Names.Kernels = std::move(Result->Kernels);
  return adoptDeviceModule(*Source);
}

Error DeviceCode::runPasses(Module &M, StringRef Passes) {
  Expected<DeviceTarget> Target =
      DeviceTarget::create(Options.Arch, PTXVersion);
  if (!Target)
    return Target.takeError();
  if (Error E = Passes.empty() ? Target->optimize(M, Pipeline)
                               : Target->runPasses(M, Passes, Pipeline))
    return E;
  return checkDiagnostics(Context);
}

Expected<std::unique_ptr<DeviceCode>> DeviceCode::load(CompileOptions Options) {
  std::unique_ptr<DeviceCode> Code(new DeviceCode(std::move(Options)));
  Code->Pipeline.FastPaths.Level = Code->Options.FastPaths;
  if (Error E = Code->read())
    return E;
  Code->Names.Variables = describeVariables(*Code->Source);
  // Products meet their sums only once locals are in registers.
  if (Code->Options.FixContraction)
    if (Error E = Code->runPasses(
            *Code->Source,
            "cudaclang-link-libdevice,function(mem2reg,cudaclang-contract)"))
      return E;
  return Code;
}

/// The first launch of a kernel that names constants gives their values.
Error DeviceCode::addHints(const Launch &From) {
  if (From.Constants.empty())
    return Error::success();
  Expected<BoundLaunch> Bound = bind(From, Names);
  if (!Bound)
    return Bound.takeError();
  ArrayRef<SignatureField> Parameters = Bound->Kernel->Parameters;
  KernelHints Hints;
  Hints.Arguments.resize(Parameters.size());
  for (StringRef Name : From.Constants) {
    if (Name == "block") {
      copy(Bound->Shape.Block, Hints.BlockSize.begin());
      continue;
    }
    const SignatureField *Found =
        find_if(Parameters, [&](auto &Next) { return Next.Name == Name; });
    if (Found == Parameters.end() || Found->Type.Size > sizeof(int64_t))
      return failure("'constants' takes 'block' and integer parameters of "
                     "kernel '{0}', not '{1}'",
                     Bound->Kernel->Name, Name);
    Hints.Arguments[Found - Parameters.begin()] =
        ElementType{ElementType::Signed, Found->Type.Size}.load(
            Bound->Parameters.data() + Found->Offset);
  }
  Pipeline.FastPaths.Hints.try_emplace(Bound->Kernel->Entry, std::move(Hints));
  return Error::success();
}

static void sabotage(Function &F, Sabotage Bug) {
  for (Instruction &I : instructions(F)) {
    IRBuilder<> Builder(&I);
    if (auto *Branch = dyn_cast<BranchInst>(&I);
        Bug == Sabotage::ForceGuards && Branch && Branch->isConditional() &&
        Branch->hasMetadata(GuardMetadata))
      Branch->setCondition(Builder.getInt1(isFastWhenTrue(*Branch)));

    if (auto *Store = dyn_cast<StoreInst>(&I);
        Bug == Sabotage::WrongAddressSpace && Store && isKernel(F) &&
        isa<Argument>(getUnderlyingObject(Store->getPointerOperand()))) {
      Value *Generic = Builder.CreateAddrSpaceCast(Store->getPointerOperand(),
                                                   Builder.getPtrTy());
      Store->setOperand(
          StoreInst::getPointerOperandIndex(),
          Builder.CreateAddrSpaceCast(Generic, Builder.getPtrTy(SharedSpace)));
    }
  }
}

Expected<std::unique_ptr<Module>> DeviceCode::build(Build Which) {
  std::unique_ptr<Module> M = CloneModule(*Source);
  StringRef Passes =
      Which == Build::Optimized ? StringRef(Options.Passes) : "mem2reg";
  LaunchPlans Plans;
  if (SaveAndRestore Collect(Pipeline.FastPaths.Plans, &Plans);
      Error E = runPasses(*M, Passes))
    return E;
  // The least that makes a module runnable.
  if (!Passes.empty())
    if (Error E = runPasses(*M, "cudaclang<O0>"))
      return E;
  if (Which == Build::Unoptimized)
    return M;

  std::string Problems;
  if (raw_string_ostream OS(Problems); verifyModule(*M, &OS))
    return failure(
        "the passes made invalid IR, which is a bug in cudaclang:\n{0}",
        StringRef(Problems).trim());
  if (Options.Bug != Sabotage::None)
    for (Function &F : *M)
      sabotage(F, Options.Bug);
  if (Error E = Reshaper->load(std::move(Plans), *M))
    return E;
  return M;
}

Expected<std::vector<Dispatch>> DeviceCode::variants(BoundLaunch &Bound) {
  return Reshaper->variants(Bound, Options.Multiprocessors);
}

namespace {

class CpuProgram final : public Program {
public:
  CpuProgram(DeviceCode &Code, Interface Names, CpuOptions Options)
      : Program(std::move(Names), ""), Code(Code), Options(std::move(Options)) {
  }

  Expected<std::vector<Dispatch>> variants(BoundLaunch &Bound) override {
    return Code.variants(Bound);
  }

private:
  Expected<std::unique_ptr<Executable>> build(Build Which) override {
    Expected<std::unique_ptr<Module>> M = Code.build(Which);
    if (!M)
      return M.takeError();
    Options.IsOptimized = Which == Build::Optimized;
    return compileForCpu(**M, Options);
  }

  DeviceCode &Code;
  CpuOptions Options;
};

} // namespace

Expected<std::unique_ptr<Program>> DeviceCode::forCpu(ArrayRef<Launch> Launches,
                                                      bool Checks) {
  CpuOptions Cpu;
  Cpu.Checks = Checks;
  Cpu.Quick = true;
  for (const Launch &Next : Launches) {
    Expected<const KernelSignature *> Kernel = Names.findKernel(Next.Kernel);
    if (!Kernel)
      return Kernel.takeError();
    if (Error E = addHints(Next))
      return E;
    Cpu.Entries.push_back((*Kernel)->Entry);
    uint64_t Threads = 1;
    for (uint64_t Extent : concat<const uint64_t>(Next.Grid, Next.Block))
      Threads = SaturatingMultiply(Threads, Extent);
    Cpu.Quick &= Threads < MaxQuickThreads;
  }
  return std::make_unique<CpuProgram>(*this, Names, std::move(Cpu));
}

Expected<Package> DeviceCode::pack(ArrayRef<Launch> Launches) {
  for (const Launch &Next : Launches)
    if (Error E = addHints(Next))
      return E;
  Package Result;
  Result.Module = Names;
  Expected<DeviceTarget> Target =
      DeviceTarget::create(Options.Arch, PTXVersion);
  if (!Target)
    return Target.takeError();
  for (Build Which : {Build::Optimized, Build::Unoptimized}) {
    if (Which == Build::Unoptimized && !Options.FixContraction)
      break;
    Expected<std::unique_ptr<Module>> M = build(Which);
    if (!M)
      return M.takeError();
    StripDebugInfo(**M);
    if (Error E = Target->emitPTX(**M).moveInto(Result.Images[unsigned(Which)]))
      return E;
    if (Error E = checkDiagnostics(Context))
      return E;
  }
  for (const Launch &Next : Launches) {
    Expected<BoundLaunch> Bound = bind(Next, Names);
    if (!Bound)
      return Bound.takeError();
    if (Error E =
            variants(*Bound).moveInto(Result.Variants[Package::keyOf(*Bound)]))
      return E;
  }
  return Result;
}

static json::Object toJSON(ArrayRef<KernelSignature> Kernels) {
  std::string Text;
  raw_string_ostream Stream(Text);
  writeSignatures(Kernels, Stream);
  return std::move(*cantFail(json::parse(Text)).getAsObject());
}

void harness::writePackage(const Package &Contents, raw_ostream &OS) {
  // A variable is written as a parameter is, with its symbol added.
  KernelSignature Holder;
  for (const Variable &Next : Contents.Module.Variables)
    Holder.Parameters.push_back({Next.Name, 0, Next.Type});
  json::Array Variables =
      *toJSON(Holder).getArray("kernels")->front().getAsObject()->getArray(
          "parameters");
  for (auto [Entry, Next] : zip(Variables, Contents.Module.Variables))
    (*Entry.getAsObject())["symbol"] = Next.Symbol;

  json::Object Variants;
  for (const auto &[Key, Ways] : Contents.Variants) {
    json::Array List;
    for (const Dispatch &Way : Ways) {
      json::Array Shape(
          concat<const uint32_t>(Way.Shape.Grid, Way.Shape.Block));
      Shape.push_back(Way.Shape.SharedBytes);
      List.push_back(json::Object{{"entry", Way.Entry},
                                  {"chosen", Way.IsChosen},
                                  {"shape", std::move(Shape)},
                                  {"layout", Way.Layout}});
    }
    Variants[Key] = std::move(List);
  }

  json::Object Root = toJSON(Contents.Module.Kernels);
  Root["variables"] = std::move(Variables);
  Root["variants"] = std::move(Variants);
  Root["optimized"] = Contents.Images[unsigned(Build::Optimized)];
  Root["unoptimized"] = Contents.Images[unsigned(Build::Unoptimized)];
  OS << json::Value(std::move(Root)) << '\n';
}
