//===- main.cpp - cudaclang-opt: run passes on device IR ------------------===//

#include "cudaclang/Support/Diagnostics.h"
#include "cudaclang/Support/Files.h"
#include "cudaclang/Support/Remarks.h"
#include "cudaclang/Support/Tool.h"
#include "cudaclang/Transforms/DeviceModule.h"
#include "cudaclang/Transforms/DeviceTarget.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LLVMRemarkStreamer.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Timer.h"

using namespace llvm;
using namespace cudaclang;

static cl::OptionCategory Category("cudaclang-opt options");
static cl::opt<std::string> Input(cl::Positional, cl::init("-"),
                                  cl::desc("<.ll or .bc file>"),
                                  cl::cat(Category));
static cl::opt<std::string> Output("o", cl::init("-"), cl::value_desc("file"),
                                   cl::desc("Where to write"),
                                   cl::cat(Category));
static cl::opt<bool> Text("S", cl::desc("Write IR as text, not bitcode"),
                          cl::cat(Category));
static cl::opt<bool> PTX("emit-ptx", cl::desc("Write PTX, not IR"),
                         cl::cat(Category));
static cl::opt<bool> NoOutput("disable-output", cl::desc("Write nothing"),
                              cl::cat(Category));
static cl::opt<bool> Force("f", cl::desc("Write bitcode even to a terminal"),
                           cl::cat(Category));
static cl::opt<std::string> Arch("mcpu", cl::init("sm_75"),
                                 cl::value_desc("sm_NN"),
                                 cl::desc("GPU architecture (default: sm_75)"),
                                 cl::cat(Category));
static cl::opt<std::string>
    TargetTriple("mtriple", cl::value_desc("triple"),
                 cl::desc("Must name nvptx64, which is the default"),
                 cl::cat(Category));
static cl::opt<std::string> Features("mattr", cl::value_desc("+ptxNN"),
                                     cl::init("+ptx90"),
                                     cl::desc("PTX version (default: +ptx90)"),
                                     cl::cat(Category));
static cl::opt<std::string>
    Pipeline("passes", cl::init("cudaclang<O3>"), cl::value_desc("pipeline"),
             cl::desc("Passes in opt's syntax (default: cudaclang<O3>)"),
             cl::cat(Category));
static cl::alias PipelineAlias("p", cl::aliasopt(Pipeline),
                               cl::desc("Alias for -passes"),
                               cl::cat(Category));
static cl::opt<unsigned> Level("O", cl::Prefix, cl::value_desc("n"),
                               cl::desc("Short for -passes=cudaclang<On>"),
                               cl::cat(Category));
static cl::opt<std::string>
    RemarksFile("pass-remarks-output", cl::value_desc("file"),
                cl::desc("Write all remarks there as YAML"), cl::cat(Category));
static cl::opt<FastPathLevel> FastPaths(
    "fast-paths", cl::init(FastPathLevel::Kernel),
    cl::desc("How far to speculate"),
    cl::values(clEnumValN(FastPathLevel::Off, "off", "not at all"),
               clEnumValN(FastPathLevel::Kernel, "kernel",
                          "behind checks inside the kernel (default)"),
               clEnumValN(FastPathLevel::All, "all",
                          "in kernel variants for a launch stub too")),
    cl::cat(Category));
static cl::opt<bool>
    Explain("explain", cl::desc("Report what was done and declined, and why"),
            cl::cat(Category));
static cl::opt<bool> VerifyEach("verify-each",
                                cl::desc("Verify the IR after each pass"),
                                cl::cat(Category));
static cl::opt<bool> ListPasses("print-passes",
                                cl::desc("List cudaclang's passes"),
                                cl::cat(Category));

static Expected<DeviceTarget> createTarget() {
  if (!TargetTriple.empty() &&
      Triple(TargetTriple).getArch() != Triple::nvptx64)
    return createStringError("-mtriple=" + TargetTriple + " is not " +
                             DeviceTriple);
  StringRef Digits = Features;
  unsigned Version;
  if (!Digits.consume_front("+ptx") || Digits.getAsInteger(10, Version))
    return createStringError("-mattr=" + Features +
                             " is not of the form +ptxNN");
  return DeviceTarget::create(Arch, Version);
}

static Expected<std::string> render(Module &M, const DeviceTarget &Target) {
  if (PTX)
    return Target.emitPTX(M);
  // As opt does, so that later tools need no -mcpu of their own.
  if (Arch.getNumOccurrences())
    for (Function &F : M)
      if (!F.isDeclaration() && !F.hasFnAttribute("target-cpu"))
        F.addFnAttr("target-cpu", Arch);
  std::string Bytes;
  raw_string_ostream Stream(Bytes);
  if (Text)
    Stream << M;
  else
    WriteBitcodeToFile(M, Stream);
  return Bytes;
}

static Error run() {
  if (ListPasses) {
    printPassNames(outs());
    return Error::success();
  }
  if (Level.getNumOccurrences()) {
    if (Pipeline.getNumOccurrences())
      return createStringError("-O and -passes cannot be used together");
    if (Level > 3)
      return createStringError("-O takes 0, 1, 2 or 3");
    Pipeline = "cudaclang<O" + std::to_string(Level) + ">";
  }
  Expected<DeviceTarget> Target = createTarget();
  if (!Target)
    return Target.takeError();
  if (!NoOutput && !Text && !PTX && !Force && Output == "-" &&
      outs().is_displayed())
    return createStringError(
        "will not write bitcode to a terminal; use -S, -o or -f");

  LLVMContext Context;
  Explanation Report;
  handleDiagnostics(Context, errs(), Explain ? &Report : nullptr);
  std::string Remarks;
  raw_string_ostream RemarkStream(Remarks);
  if (!RemarksFile.empty())
    cantFail(setupLLVMOptimizationRemarks(Context, RemarkStream, "", "yaml",
                                          /*RemarksWithHotness=*/false));
  scope_exit StopRemarks([&] { finalizeLLVMOptimizationRemarks(Context); });
  Expected<std::unique_ptr<Module>> Read = readDeviceModule(Input, Context);
  if (!Read)
    return Read.takeError();
  Module &M = **Read;
  Report.addKernels(M);

  PipelineOptions Options;
  Options.FastPaths.Level = FastPaths;
  // Like opt, leave it to the input's linkage to say what others may call.
  Options.Relocatable = true;
  if (Error E = Target->runPasses(M, Pipeline, Options, VerifyEach))
    return E;
  if (verifyModule(M, &errs()))
    reportFatalInternalError("the passes made invalid IR");
  if (Explain)
    Report.print(errs());

  OutputFiles Files;
  if (!NoOutput && !PrintPipelinePasses) {
    Expected<std::string> Bytes = render(M, *Target);
    if (!Bytes)
      return Bytes.takeError();
    if (Error E = Files.add(Output, *Bytes))
      return E;
  }
  if (!RemarksFile.empty())
    if (Error E = Files.add(RemarksFile, Remarks))
      return E;
  return Files.commit();
}

int main(int Argc, char **Argv) {
  initTool(Argc, Argv);
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(
      Argc, Argv,
      "Runs cudaclang's and LLVM's passes on NVPTX IR. LLVM's own options,\n"
      "like -pass-remarks, -print-after and -time-passes, work too.\n");
  int Status = reportError(run());

  TimerGroup::printAll(errs());
  exitTool(Status);
}
