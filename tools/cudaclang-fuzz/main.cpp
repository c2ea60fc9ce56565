//===- main.cpp - cudaclang-fuzz: compare random kernels ------------------===//

#include "cudaclang/Harness/DeviceCode.h"
#include "cudaclang/Harness/Generator.h"
#include "cudaclang/Harness/Session.h"
#include "cudaclang/Support/Diagnostics.h"
#include "cudaclang/Support/Files.h"
#include "cudaclang/Support/Tool.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

static cl::OptionCategory Category("Options");
static cl::opt<uint64_t> FirstSeed("seed", cl::init(1), cl::cat(Category),
                                   cl::desc("The first seed (default: 1)"));
static cl::opt<uint64_t> Count("count", cl::init(100), cl::cat(Category),
                               cl::desc("How many kernels (default: 100)"));
static cl::opt<bool> Print("print", cl::cat(Category),
                           cl::desc("Print the kernels; run nothing"));
static cl::opt<std::string>
    FailureFolder("failures", cl::value_desc("folder"), cl::cat(Category),
                  cl::desc("Write a file there for each kernel that fails"));
static cl::opt<std::string> BatchFolder(
    "save", cl::value_desc("folder"), cl::cat(Category),
    cl::desc("Write the kernels and race-free launches there, for a GPU"));
static cl::opt<bool> InKernel("in-kernel", cl::cat(Category),
                              cl::desc("Compile as for --fast-paths=kernel"));
static cl::opt<Sabotage> Bug(
    cl::init(Sabotage::None), cl::cat(Category),
    cl::desc("Bugs to put in, which must then be found:"),
    cl::values(clEnumValN(Sabotage::ForceGuards, "force-guards",
                          "Take each fast path, whatever its guard says"),
               clEnumValN(Sabotage::WrongAddressSpace, "wrong-address-space",
                          "Store to buffers as if they were shared")));

/// Kernels to a file: enough to hide the cost of starting the front end.
static constexpr uint64_t BatchSize = 25;

namespace {

struct Tally {
  uint64_t Kernels = 0, Failed = 0;
  uint64_t Launches = 0, Overlapping = 0, Fast = 0, Original = 0;
  /// How many launches each kind of variant ran for.
  std::map<std::string, uint64_t> Variants;
};

} // namespace

static Error save(StringRef Folder, ArrayRef<GeneratedKernel> Kernels) {
  if (Folder.empty())
    return Error::success();
  if (std::error_code Problem = sys::fs::create_directories(Folder))
    return createFileError(Folder, Problem);
  return writeOutputFile(resolvePath(Folder, Kernels.front().Name + ".cu"),
                         printKernels(Kernels));
}

/// Runs the launches of \p Kernel, and drops from it those that race.
static Error checkKernel(Program &Code, GeneratedKernel &Kernel,
                         ArrayRef<Launch> Launches, Tally &Total) {
  SessionOptions Options;
  Options.Compare = Options.InOrder = true;
  GeneratedKernel Failing{Kernel.Name, Kernel.Source, {}};
  std::vector<GeneratedLaunch> Kept;
  for (auto [Generated, Parsed] : zip(Kernel.Launches, Launches)) {
    Expected<RunReport> Report = checkLaunch(Code, Parsed, Options);
    if (Generated.Overlaps && Report.errorIsA<SourceFault>()) {
      consumeError(Report.takeError());
      continue;
    }
    ++Total.Launches;
    Total.Overlapping += Generated.Overlaps;
    if (Report) {
      if (!Report->Raced)
        Kept.push_back(Generated);
      for (const std::string &Name : Report->Variants)
        ++Total.Variants[Name];
      Total.Fast += Report->TookFastPath;
      Total.Original += Report->TookOriginalPath;
      continue;
    }
    std::string Problem = toString(Report.takeError());
    if (Failing.Launches.empty())
      reportError(
          createStringError("launch '" + Parsed.Name + "': " + Problem));
    Failing.Launches.push_back(Generated);
  }
  Kernel.Launches = std::move(Kept);
  ++Total.Kernels;
  if (Failing.Launches.empty())
    return Error::success();
  ++Total.Failed;
  return save(FailureFolder, Failing);
}

static Error checkBatch(MutableArrayRef<GeneratedKernel> Kernels,
                        StringRef Folder, Tally &Total) {
  CompileOptions Options;
  Options.Input = resolvePath(Folder, Kernels.front().Name + ".cu");
  Options.FixContraction = true;
  Options.Bug = Bug;
  if (InKernel)
    Options.FastPaths = FastPathLevel::Kernel;
  std::string Text = printKernels(Kernels);
  if (Error E = writeScratchFile(Options.Input, Text))
    return E;
  Node Root = cantFail(parseDocument(extractLaunchLines(Text), Options.Input));
  LaunchFile File = cantFail(parseLaunchFile(Root, ""));

  auto Code = DeviceCode::load(Options);
  if (!Code)
    return Code.takeError();
  auto Ready = (*Code)->forCpu(File.Launches, /*Checks=*/true);
  if (!Ready)
    return Ready.takeError();
  for (Build Which : {Build::Unoptimized, Build::Optimized})
    if (Error E = (*Ready)->executable(Which).takeError())
      return E;

  ArrayRef<Launch> Rest = File.Launches;
  for (GeneratedKernel &Kernel : Kernels) {
    size_t Own = Kernel.Launches.size();
    if (Error E = checkKernel(**Ready, Kernel, Rest.take_front(Own), Total))
      return E;
    Rest = Rest.drop_front(Own);
  }
  return save(BatchFolder, Kernels);
}

static std::vector<GeneratedKernel> generate(uint64_t First, uint64_t Number) {
  std::vector<GeneratedKernel> Kernels;
  for (uint64_t Index : seq(Number))
    Kernels.push_back(generateKernel(First + Index));
  return Kernels;
}

static Error run() {
  if (Print) {
    outs() << printKernels(generate(FirstSeed, Count));
    return Error::success();
  }
  Expected<TemporaryFolder> Folder = TemporaryFolder::create();
  if (!Folder)
    return Folder.takeError();

  Tally Total;
  for (uint64_t Done = 0; Done < Count; Done += BatchSize) {
    std::vector<GeneratedKernel> Kernels =
        generate(FirstSeed + Done, std::min(BatchSize, Count - Done));
    // Said first, so that a crash is known by its seeds.
    if (Count > BatchSize)
      errs() << Kernels.front().Name << " to " << Kernels.back().Name << '\n';
    if (Error E = checkBatch(Kernels, Folder->path(), Total))
      return E;
  }
  outs() << formatv("{0} kernels, {1} failed; {2} launches, of which {3} "
                    "overlap, {4} took a fast path and {5} failed a guard\n",
                    Total.Kernels, Total.Failed, Total.Launches,
                    Total.Overlapping, Total.Fast, Total.Original);
  for (const auto &[Name, Launches] : Total.Variants)
    outs() << "  " << Launches << " ran reshaped as " << Name << '\n';
  return Total.Failed ? make_error<ReportedError>() : Error::success();
}

int main(int Argc, char **Argv) {
  initTool(Argc, Argv);
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(
      Argc, Argv,
      "Makes random kernels, and demands the same bits from their unoptimised\n"
      "and optimised code on the CPU.\n");
  exitTool(reportError(run()));
}
