//===- Settings.cpp - What a command line asks for ------------------------===//

#include "Settings.h"
#include "CommandLine.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace llvm::opt;
using namespace cudaclang;

namespace {
/// Fills in the settings a topic at a time, remembering the first fault.
class Reader {
public:
  Reader(const ArgList &Args, Settings &S) : Args(Args), S(S) {}

  void readGoal();
  void readInputs();
  void readLanguage();
  void readDevice();
  void readHost();
  void readWarnings();
  void readLink();
  void readDriver();

  std::string Fault;

private:
  void fail(const Twine &Message);
  void failValue(const Arg &A, const Twine &Expected);
  /// The value of an option that takes one of \p Allowed, or else the first.
  StringRef choice(OptionID ID, ArrayRef<StringRef> Allowed);
  bool boolean(OptionID ID, bool Default);
  std::optional<unsigned> number(OptionID ID);
  Words toolOptions(OptionID ID) const;
  bool isForHostCompiler(const Arg &A) const;

  const ArgList &Args;
  Settings &S;
};
} // namespace

void Reader::fail(const Twine &Message) {
  if (Fault.empty())
    Fault = Message.str();
}

void Reader::failValue(const Arg &A, const Twine &Expected) {
  fail("'" + A.getOption().getPrefixedName().rtrim('=') + "' takes " +
       Expected + ", not '" + A.getValue() + "'");
}

StringRef Reader::choice(OptionID ID, ArrayRef<StringRef> Allowed) {
  StringRef Value = Args.getLastArgValue(ID, Allowed.front());
  if (is_contained(Allowed, Value))
    return Value;
  failValue(*Args.getLastArg(ID), join(Allowed, " or "));
  return Allowed.front();
}

bool Reader::boolean(OptionID ID, bool Default) {
  return Args.hasArg(ID) ? choice(ID, {"true", "false"}) == "true" : Default;
}

std::optional<unsigned> Reader::number(OptionID ID) {
  const Arg *A = Args.getLastArg(ID);
  unsigned Value;
  if (A && to_integer(A->getValue(), Value, 10))
    return Value;
  if (A)
    failValue(*A, "a number");
  return std::nullopt;
}

Words Reader::toolOptions(OptionID ID) const {
  Words Options;
  for (const Arg *A : Args.filtered(ID))
    Options += splitToolOptions(A->getValue());
  return Options;
}

void Reader::readGoal() {
  static constexpr std::pair<OptionID, Goal> Goals[] = {
      {OPT_M, Goal::Rule},         {OPT_MM, Goal::Rule},
      {OPT_E, Goal::Preprocessed}, {OPT_ptx, Goal::PTX},
      {OPT_cubin, Goal::Cubin},    {OPT_fatbin, Goal::Fatbin},
      {OPT_c, Goal::Object},       {OPT_dc, Goal::Object},
      {OPT_dw, Goal::Object},      {OPT_dlink, Goal::Object},
      {OPT_lib, Goal::Archive}};
  // The earliest wins, so that a build tool may add -E to a command with -dc.
  const auto *Asked =
      find_if(Goals, [&](auto &G) { return Args.hasArg(G.first); });
  if (Asked != std::end(Goals))
    S.Make = Asked->second;
  S.DeviceLinkOnly = Args.hasArg(OPT_dlink) && S.Make >= Goal::Cubin;
  S.Output = Args.getLastArgValue(OPT_o);
  if (Args.hasArg(OPT_o) && S.Output.empty())
    failValue(*Args.getLastArg(OPT_o), "a path");
  S.OutputDir = Args.getLastArgValue(OPT_odir);
  S.Signatures = Args.getLastArgValue(OPT_signatures);
  S.Frontend.DescribeKernels = !S.Signatures.empty();
  if (!S.Signatures.empty() && S.Make < Goal::PTX)
    fail("'--signatures' cannot be used with -E or -M");
  if (Args.hasArg(OPT_run) && S.Make == Goal::Program)
    S.Run = toolOptions(OPT_run_args);

  S.Rule.OnTheSide = Args.hasArg(OPT_MD, OPT_MMD) && S.Make != Goal::Rule;
  S.Rule.SystemHeaders = !Args.hasArg(OPT_MM, OPT_MMD);
  S.Rule.PhonyHeaders = Args.hasArg(OPT_MP);
  S.Rule.File = Args.getLastArgValue(OPT_MF);
  S.Rule.Targets = Args.getAllArgValues(OPT_MT);
}

static std::optional<InputKind> kindOfFile(StringRef Path) {
  if (sys::path::filename(Path).contains(".so."))
    return InputKind::Linkable;
  return StringSwitch<std::optional<InputKind>>(sys::path::extension(Path))
      .Case(".cu", InputKind::CUDA)
      .Cases({".ll", ".bc"}, InputKind::IR)
      .Case(".ptx", InputKind::PTX)
      .Case(".cubin", InputKind::Cubin)
      .Case(".c", InputKind::C)
      .Cases({".cc", ".cpp", ".cxx", ".C"}, InputKind::CXX)
      .Cases({".o", ".obj", ".a", ".lib", ".so"}, InputKind::Linkable)
      .Default(std::nullopt);
}

void Reader::readInputs() {
  StringRef Language = choice(OPT_x, {"cu", "c", "c++"});
  for (const std::string &Path : Args.getAllArgValues(OPT_INPUT)) {
    std::optional<InputKind> Kind = kindOfFile(Path);
    if (Args.hasArg(OPT_x) && Kind != InputKind::Linkable)
      Kind = Language == "cu"  ? InputKind::CUDA
             : Language == "c" ? InputKind::C
                               : InputKind::CXX;
    if (!Kind)
      return fail("cannot tell what kind of file '" + Path +
                  "' is; for CUDA source, add '-x cu'");
    S.Inputs.push_back({Path, *Kind});
  }
  if (S.Inputs.empty())
    fail("no input files; see --help");
}

void Reader::readLanguage() {
  for (const Arg *A :
       Args.filtered(OPT_D, OPT_U, OPT_I, OPT_isystem, OPT_preinclude)) {
    std::string Flag = A->getOption().getPrefixedName().str();
    bool IsMacro =
        A->getOption().matches(OPT_D) || A->getOption().matches(OPT_U);
    for (const std::string &Item :
         IsMacro ? splitList(A->getValue()) : splitPaths(A->getValue()))
      S.PreprocessorFlags +=
          Flag.size() == 2 ? Words{Flag + Item} : Words{Flag, Item};
  }
  if (choice(OPT_default_stream, {"legacy", "null", "per-thread"}) ==
      "per-thread")
    S.PreprocessorFlags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  if (Args.hasArg(OPT_std))
    S.Standard = {"-std=" + choice(OPT_std, {"c++03", "c++11", "c++14", "c++17",
                                             "c++20", "c++23"})
                                .str()};
  if (std::optional<unsigned> Depth = number(OPT_template_depth))
    S.Standard.push_back("-ftemplate-depth=" + utostr(*Depth));
  if (std::optional<unsigned> Limit = number(OPT_template_backtrace))
    S.Standard.push_back("-ftemplate-backtrace-limit=" + utostr(*Limit));

  S.Frontend.Arguments += S.PreprocessorFlags;
  S.Frontend.Arguments += S.Standard;
  S.Frontend.ExtendedLambda = Args.hasArg(OPT_extended_lambda);
  S.Frontend.RelaxedConstexpr = Args.hasArg(OPT_relaxed_constexpr);
  S.Frontend.LegacyCuda = Args.hasArg(OPT_legacy_cuda);
}

static void readPtxasFlags(Settings &S) {
  for (auto [Index, Flag] : enumerate(S.PtxasFlags)) {
    auto [Name, Value] = StringRef(Flag).ltrim('-').split('=');
    if (Value.empty() && Index + 1 < S.PtxasFlags.size())
      Value = S.PtxasFlags[Index + 1];
    if (Name == "maxrregcount")
      to_integer(Value, S.MaxRegisters, 10);
    S.PtxasStatistics |= Name == "v" || Name == "verbose";
  }
}

void Reader::readDevice() {
  FrontendOptions &Frontend = S.Frontend;
  bool Fast = Args.hasArg(OPT_fast_math);
  Frontend.Math.FastIntrinsics = Fast;
  Frontend.Math.FlushDenormals = boolean(OPT_ftz, Fast);
  Frontend.Math.PreciseDivision = boolean(OPT_prec_div, !Fast);
  Frontend.Math.PreciseSqrt = boolean(OPT_prec_sqrt, !Fast);
  Frontend.Math.FuseMultiplyAdd = boolean(OPT_fmad, true);
  Frontend.Relocatable =
      boolean(OPT_rdc, false) || Args.hasArg(OPT_dc, OPT_ewp);

  choice(OPT_dopt, {"on"});
  S.OptimizeDevice = !Args.hasArg(OPT_G) || Args.hasArg(OPT_dopt);
  S.LineInfo = Args.hasArg(OPT_lineinfo, OPT_G);
  S.Explain = Args.hasArg(OPT_explain);
  Frontend.DeviceDebugInfo = !S.OptimizeDevice;
  Frontend.DeviceLineInfo = S.LineInfo || S.Explain;

  S.FastPaths =
      *parseFastPathLevel(choice(OPT_fast_paths, {"all", "kernel", "off"}));
  if (!S.OptimizeDevice)
    S.FastPaths = FastPathLevel::Off;

  if (Frontend.Relocatable)
    S.PtxasFlags.emplace_back("--compile-only");
  if (!Frontend.Math.FuseMultiplyAdd)
    S.PtxasFlags += {"--fmad", "false"};
  // To nvcc, 0 is no limit; ptxas would take it for its lowest.
  if (unsigned Registers = number(OPT_maxrregcount).value_or(0))
    S.PtxasFlags.push_back("-maxrregcount=" + utostr(Registers));
  if (!S.OptimizeDevice) {
    S.PtxasFlags += {"-g", "--dont-merge-basicblocks", "--return-at-end"};
    S.FatbinaryFlags.emplace_back("-g");
    S.NvlinkFlags.emplace_back("-g");
  } else if (S.LineInfo) {
    S.PtxasFlags.emplace_back("--generate-line-info");
  }
  if (Args.hasArg(OPT_res_usage))
    (Frontend.Relocatable || S.DeviceLinkOnly ? S.NvlinkFlags : S.PtxasFlags)
        .emplace_back("-v");
  if (Args.hasArg(OPT_entries))
    S.PtxasFlags.push_back("-e=" +
                           join(Args.getAllArgValues(OPT_entries), ","));
  S.PtxasFlags += toolOptions(OPT_Xptxas);
  readPtxasFlags(S);

  if (Args.hasArg(OPT_no_compress))
    S.FatbinaryFlags.emplace_back("--compress=false");
  if (const Arg *Mode = Args.getLastArg(OPT_compress_mode))
    S.FatbinaryFlags.push_back(std::string("--compress-mode=") +
                               Mode->getValue());
  S.FatbinaryFlags += toolOptions(OPT_Xfatbin);

  // nvlink needs this library for it, even if no object turns out to.
  if (Args.hasArg(OPT_dlto) &&
      sys::fs::exists(S.cuda().Root + "/nvvm/lib64/libnvvm.so"))
    S.NvlinkFlags += {"-dlto", "-nvvmpath=" + S.cuda().Root + "/nvvm"};
  S.NvlinkFlags += toolOptions(OPT_Xnvlink);
}

/// The kinds that nvcc's own -Werror takes.
static constexpr StringRef WarningKinds[] = {"all-warnings",
                                             "cross-execution-space-call",
                                             "default-stream-launch",
                                             "deprecated-declarations",
                                             "ext-lambda-captures-this",
                                             "missing-launch-bounds",
                                             "reorder"};

bool Reader::isForHostCompiler(const Arg &A) const {
  if (!Args.hasArg(OPT_forward_to_compiler))
    return false;
  if (!A.getOption().matches(OPT_Werror))
    return A.getOption().matches(OPT_UNKNOWN);
  return StringRef(Args.getArgString(A.getIndex())).starts_with("-Werror=") &&
         !is_contained(WarningKinds, StringRef(A.getValue()).split(',').first);
}

std::string cudaclang::chooseHostCompiler(const ArgList &Args) {
  std::string Path =
      Args.getLastArgValue(OPT_ccbin,
                           sys::Process::GetEnv("NVCC_CCBIN").value_or("g++"))
          .str();
  if (sys::fs::is_directory(Path))
    return Path + "/g++";
  // Given a C compiler, nvcc links with the C++ compiler beside it.
  StringRef Name = sys::path::filename(Path);
  size_t Start = Path.size() - Name.size();
  if (size_t At = Name.rfind("gcc"); At != StringRef::npos)
    return Path.replace(Start + At, 3, "g++");
  if (size_t At = Name.rfind("clang");
      At != StringRef::npos && !Name.contains("++"))
    return Path.insert(Start + At + 5, "++");
  return Name == "cc" ? Path.replace(Start, 2, "c++") : Path;
}

void Reader::readHost() {
  choice(OPT_m, {"64"});
  S.HostCompiler = chooseHostCompiler(Args);

  for (const Arg *A : Args)
    if (A->getOption().matches(OPT_Xcompiler))
      S.HostFlags += splitToolOptions(A->getValue());
    else if (isForHostCompiler(*A))
      S.HostFlags.emplace_back(Args.getArgString(A->getIndex()));
  // As with nvcc, these come last and so win.
  if (StringRef Level = Args.getLastArgValue(OPT_O);
      is_contained({"s", "z", "g", "fast"}, Level))
    S.HostFlags.push_back("-O" + Level.str());
  else if (std::optional<unsigned> Number = number(OPT_O))
    S.HostFlags.push_back("-O" + utostr(std::min(*Number, 3U)));
  if (Args.hasArg(OPT_g))
    S.HostFlags.emplace_back("-g");
  if (Args.hasArg(OPT_pg))
    S.HostFlags.emplace_back("-pg");
  if (Args.hasArg(OPT_noeh))
    S.HostFlags.emplace_back("-fno-exceptions");
  S.Frontend.HostArguments = S.HostFlags;
}

void Reader::readWarnings() {
  Words Flags;
  if (Args.hasArg(OPT_Wreorder))
    S.Frontend.Arguments.emplace_back("-Wreorder");
  if (Args.hasArg(OPT_Wno_deprecated))
    Flags.emplace_back("-Wno-deprecated-declarations");
  for (const Arg *A : Args.filtered(OPT_Werror)) {
    if (isForHostCompiler(*A))
      continue;
    for (const std::string &Kind : splitList(A->getValue())) {
      if (!is_contained(WarningKinds, Kind)) {
        failValue(*A, join(ArrayRef(WarningKinds), " or "));
      } else if (Kind == "all-warnings") {
        Flags.emplace_back("-Werror");
        S.PtxasFlags.emplace_back("--warning-as-error");
      } else if (Kind == "reorder" || Kind == "deprecated-declarations") {
        S.Frontend.Arguments.push_back("-Werror=" + Kind);
      }
    }
  }
  if (Args.hasArg(OPT_w)) {
    Flags.emplace_back("-w");
    S.PtxasFlags.emplace_back("-w");
    S.NvlinkFlags.emplace_back("-w");
  }
  S.Frontend.Arguments += Flags;
  S.HostFlags += Flags;

  StringRef Color = choice(OPT_color, {"auto", "always", "never"});
  S.Frontend.ColorDiagnostics =
      Color == "auto" ? errs().has_colors() : Color == "always";
}

void Reader::readLink() {
  if (Args.hasArg(OPT_shared))
    S.LinkFlags.emplace_back("-shared");
  for (const std::string &Option : toolOptions(OPT_Xlinker))
    S.LinkFlags += {"-Xlinker", Option};
  if (!Args.hasArg(OPT_forward_to_compiler))
    S.LinkFlags += Args.getAllArgValues(OPT_UNKNOWN);
  for (const Arg *A : Args.filtered(OPT_L, OPT_l))
    for (const std::string &Item : splitPaths(A->getValue()))
      S.Libraries.push_back(A->getOption().getPrefixedName().str() + Item);

  S.LinkDeviceCode = !Args.hasArg(OPT_nodlink);
  S.LinkDeviceRuntime = choice(OPT_cudadevrt, {"static", "none"}) == "static";
  if (S.LinkDeviceRuntime)
    S.RuntimeLibraries.emplace_back("-lcudadevrt");
  StringRef Runtime = choice(OPT_cudart, {"static", "shared", "none"});
  if (Runtime == "static")
    S.RuntimeLibraries += {"-lcudart_static", "-lrt", "-lpthread", "-ldl"};
  else if (Runtime == "shared")
    S.RuntimeLibraries.emplace_back("-lcudart");
}

void Reader::readDriver() {
  S.DryRun = Args.hasArg(OPT_dryrun);
  S.Verbose = S.DryRun || Args.hasArg(OPT_v);
  S.Threads = number(OPT_t).value_or(0);
  if (Args.hasArg(OPT_keep))
    S.KeepDir = Args.getLastArgValue(OPT_keep_dir, ".");
  if (Args.hasArg(OPT_time_trace, OPT_time_trace_file))
    S.TimeTrace = Args.getLastArgValue(OPT_time_trace_file);
}

Expected<Settings> Settings::read(const ArgList &Args, const Toolkit &Cuda) {
  Settings S;
  S.Frontend.Cuda = Cuda;
  Reader Read(Args, S);
  Read.readGoal();
  Read.readLanguage();
  Read.readDevice();
  Read.readHost();
  Read.readWarnings();
  Read.readLink();
  Read.readDriver();
  Read.readInputs();
  if (!Read.Fault.empty())
    return createStringError(Read.Fault);

  bool SingleImage = S.Make == Goal::PTX || S.Make == Goal::Cubin;
  if (Error E = chooseDeviceCode(Args, Cuda, SingleImage).moveInto(S.Code))
    return E;
  if (SingleImage && (S.Code.size() > 1 ||
                      (S.Make == Goal::Cubin && S.Code[0].Machines.size() > 1)))
    return createStringError(
        "-ptx and -cubin take one architecture; use -fatbin for several");
  if (S.Make == Goal::Cubin && S.Code[0].Machines.empty())
    return createStringError("-cubin needs a real architecture, like '" +
                             S.Code[0].Arch + "'");
  for (const DeviceCode &Code : S.Code)
    if (unsigned Number = archNumber(Code.Arch) * 10;
        !is_contained(S.Frontend.ArchList, Number))
      S.Frontend.ArchList.push_back(Number);
  return S;
}
