//===- main.cpp - cudaclang-run: run and check a kernel -------------------===//

#include "Request.h"
#include "cudaclang/Harness/DeviceCode.h"
#include "cudaclang/Support/Diagnostics.h"
#include "cudaclang/Support/Files.h"
#include "cudaclang/Support/Tool.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

namespace {
enum class DeviceKind { Either, Cpu, Gpu };
} // namespace

static cl::opt<DeviceKind>
    Device("device", cl::init(DeviceKind::Either), cl::cat(runOptions()),
           cl::desc("Where to run (default: the GPU if there is one)"),
           cl::values(clEnumValN(DeviceKind::Cpu, "cpu", "with checks"),
                      clEnumValN(DeviceKind::Gpu, "gpu", "with timing")));
static cl::opt<bool> Unchecked("no-checks",
                               cl::desc("Run on the CPU without checks"),
                               cl::cat(runOptions()));
static cl::opt<bool> Vary(
    "vary", cl::cat(runOptions()),
    cl::desc("Compare with misaligned, identical and overlapping buffers too; "
             "implies --compare and --device cpu"));
static cl::opt<std::string>
    Arch("arch", cl::value_desc("sm_NN"), cl::cat(runOptions()),
         cl::desc("What to compile for (default: the GPU, else sm_90)"));
static cl::list<std::string> Macros("D", cl::Prefix, cl::value_desc("name"),
                                    cl::desc("Define a macro"),
                                    cl::cat(runOptions()));
static cl::list<std::string> Includes("I", cl::Prefix, cl::value_desc("folder"),
                                      cl::desc("Look there for headers"),
                                      cl::cat(runOptions()));
static cl::opt<std::string> Standard("std", cl::value_desc("c++NN"),
                                     cl::desc("The version of C++"),
                                     cl::cat(runOptions()));
static cl::opt<FastPathLevel> FastPaths(
    "fast-paths", cl::init(FastPathLevel::All), cl::cat(runOptions()),
    cl::desc("How far to speculate"),
    cl::values(clEnumValN(FastPathLevel::Off, "off", "not at all"),
               clEnumValN(FastPathLevel::Kernel, "kernel", "inside the kernel"),
               clEnumValN(FastPathLevel::All, "all",
                          "by reshaping launches too (default)")));
static cl::opt<std::string>
    Passes("passes", cl::value_desc("pipeline"), cl::cat(runOptions()),
           cl::desc("Optimise with just these passes, in opt's syntax"));
static cl::opt<Sabotage> Bug(
    cl::init(Sabotage::None), cl::cat(runOptions()),
    cl::desc("Bugs to put in, to test the tests:"),
    cl::values(clEnumValN(Sabotage::ForceGuards, "force-guards",
                          "Take each fast path, whatever its guard says"),
               clEnumValN(Sabotage::WrongAddressSpace, "wrong-address-space",
                          "Store to buffers as if they were shared")));
static cl::opt<std::string>
    PackFile("pack", cl::value_desc("file.pack"), cl::cat(runOptions()),
             cl::desc("Run nothing; write the code for cudaclang-replay"));

static CompileOptions compileOptions(const Request &Asked) {
  CompileOptions Options;
  Options.Input = Asked.File.Source;
  Options.Flags = Asked.File.Flags;
  for (const std::string &Macro : Macros)
    Options.Flags.push_back("-D" + Macro);
  for (const std::string &Folder : Includes)
    Options.Flags.push_back("-I" + Folder);
  if (!Standard.empty())
    Options.Flags.push_back("-std=" + Standard);
  if (!Arch.empty())
    Options.Arch = Arch;
  Options.FastPaths = FastPaths;
  Options.Passes = Passes;
  Options.FixContraction = Asked.Session.Compare;
  Options.Bug = Bug;
  return Options;
}

/// Returns null for the CPU.
static Expected<Gpu *> chooseDevice() {
  if (Device == DeviceKind::Cpu || Vary || !PackFile.empty())
    return nullptr;
  Expected<Gpu &> Found = Gpu::get();
  if (Found)
    return &*Found;
  if (Device == DeviceKind::Gpu)
    return Found.takeError();
  WithColor::note(errs(), toolName())
      << toString(Found.takeError()) << "; running on the CPU\n";
  return nullptr;
}

static Expected<std::unique_ptr<Program>>
makeProgram(DeviceCode &Code, const Request &Asked, Gpu *Target) {
  if (!Target)
    return Code.forCpu(Asked.File.Launches, Asked.Session.Checked);
  Expected<Package> Contents = Code.pack(Asked.File.Launches);
  if (!Contents)
    return Contents.takeError();
  return loadPackage(std::move(*Contents), *Target);
}

static Error writePack(DeviceCode &Code, ArrayRef<Launch> Launches) {
  Expected<Package> Contents = Code.pack(Launches);
  if (!Contents)
    return Contents.takeError();
  std::string Text;
  raw_string_ostream Stream(Text);
  writePackage(*Contents, Stream);
  return writeOutputFile(PackFile, Text);
}

static Error run() {
  // No other name can be read back, and it may be that of an input.
  if (!PackFile.empty() && !StringRef(PackFile).ends_with_insensitive(".pack"))
    return createStringError("--pack takes a name that ends in .pack, not '" +
                             PackFile + "'");
  Expected<Request> Asked = Request::read();
  if (!Asked)
    return Asked.takeError();
  Asked->Session.Checked = !Unchecked;
  Asked->Session.Vary = Vary;
  Asked->Session.Compare |= Vary;
  if (Vary && (Unchecked || Device == DeviceKind::Gpu))
    return createStringError("--vary needs the checks of the CPU back end, to "
                             "skip what the kernel cannot take");
  if (Asked->isCompiled()) {
    if (Device == DeviceKind::Cpu || Vary || !PackFile.empty())
      return createStringError("'" + Asked->File.Source +
                               "' is compiled for a GPU already; give its .cu, "
                               ".ll or .bc file");
    return Asked->runCompiled();
  }

  Expected<Gpu *> Target = chooseDevice();
  if (!Target)
    return Target.takeError();
  CompileOptions Options = compileOptions(*Asked);
  if (*Target && Arch.empty())
    Options.Arch = (*Target)->architecture();
  if (*Target)
    Options.Multiprocessors = (*Target)->multiprocessors();
  auto Code = DeviceCode::load(std::move(Options));
  if (!Code)
    return Code.takeError();
  if (!PackFile.empty())
    return writePack(**Code, Asked->File.Launches);
  auto Ready = makeProgram(**Code, *Asked, *Target);
  if (!Ready)
    return Ready.takeError();
  return runLaunches(**Ready, Asked->File.Launches, Asked->Session, outs());
}

int main(int Argc, char **Argv) {
  initTool(Argc, Argv);
  cl::HideUnrelatedOptions(runOptions());
  cl::ParseCommandLineOptions(
      Argc, Argv,
      "Runs a kernel on a GPU, or on the CPU with checks. The code is a .cu,\n"
      ".ll or .bc file or, for a GPU, a .ptx, .cubin or .pack file.\n");
  exitTool(reportError(run()));
}
