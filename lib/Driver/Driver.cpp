//===- Driver.cpp - The compiler with nvcc's command line -----------------===//

#include "cudaclang/Driver/Driver.h"
#include "CommandLine.h"
#include "Information.h"
#include "Plan.h"
#include "cudaclang/Support/Diagnostics.h"
#include "cudaclang/Support/Subprocess.h"

using namespace llvm;
using namespace cudaclang;

static Expected<int> runOutput(const Settings &S) {
  std::string Program = linkedOutput(S);
  Words Command = {StringRef(Program).contains('/') ? Program : "./" + Program};
  return runProgram(Command += *S.Run);
}

static Expected<int> run(const Words &Arguments) {
  Expected<CommandLine> Line = CommandLine::parse(Arguments);
  if (!Line)
    return Line.takeError();
  const opt::ArgList &Args = Line->args();
  if (Args.hasArg(OPT_help)) {
    CommandLine::printHelp(outs());
    return 0;
  }

  Expected<Toolkit> Cuda = Toolkit::find(Args.getLastArgValue(OPT_cuda_path));
  if (Args.hasArg(OPT_doctor))
    return reportError(
        printSetUp(std::move(Cuda), chooseHostCompiler(Args), outs()));
  if (Args.hasArg(OPT_version)) {
    printVersion(Cuda ? &*Cuda : nullptr, outs());
    if (!Cuda)
      reportWarning(toString(Cuda.takeError()));
    return 0;
  }
  if (!Cuda)
    return Cuda.takeError();
  if (Args.hasArg(OPT_list_code, OPT_list_arch)) {
    for (const std::string &Arch : plainArchitectures(*Cuda))
      outs() << (Args.hasArg(OPT_list_arch) ? virtualName(Arch) : Arch) << '\n';
    return 0;
  }

  // CMake asks for these with a command that is otherwise in error.
  if (Args.hasArg(OPT_v, OPT_dryrun))
    printVariables(*Cuda, errs());
  Expected<Settings> S = Settings::read(Args, *Cuda);
  if (!S)
    return S.takeError();
  // CMake learns the default architecture from these words.
  if (S->Verbose)
    for (const DeviceCode &Code : S->Code)
      errs() << "#$ [target] -arch " << virtualName(Code.Arch) << '\n';
  if (Error E = build(*S))
    return E;
  return S->Run && !S->DryRun ? runOutput(*S) : 0;
}

int cudaclang::runDriver(const Words &Arguments) {
  Expected<int> Status = run(Arguments);
  return Status ? *Status : reportError(Status.takeError());
}

void cudaclang::listDriverInputs(const Words &Arguments, FileSink Add) {
  std::optional<CommandLine> Line =
      expectedToOptional(CommandLine::parse(Arguments));
  if (!Line)
    return;
  std::optional<Toolkit> Cuda = expectedToOptional(
      Toolkit::find(Line->args().getLastArgValue(OPT_cuda_path)));
  std::optional<Settings> S =
      Cuda ? expectedToOptional(Settings::read(Line->args(), *Cuda))
           : std::nullopt;
  if (!S)
    return;
  for (const Input &File : S->Inputs) {
    Add(File.Path);
    if (File.Kind != InputKind::CUDA || File.Path == "-")
      continue;
    FrontendOptions Options = S->Frontend;
    Options.Input = File.Path;
    Options.Arch = S->Code.back().Arch;
    for (Side Which : {Side::Device, Side::Host})
      if (auto Headers =
              expectedToOptional(preprocess(Options, Which, nulls(), nulls())))
        for (const Dependency &Header : *Headers)
          if (!Header.IsSystem)
            Add(Header.Path);
  }
}
