//===- Invocation.cpp - From our options to Clang's -----------------------===//
//
// Clang's driver knows the host: where libstdc++ is, and what -march=native or
// -fPIC imply. It is asked for one side's command and told nothing about the
// toolkit, which may be newer than it is.
//
//===----------------------------------------------------------------------===//

#include "Invocation.h"
#include "Dialect/Dialect.h"
#include "cudaclang/Frontend/UnitIdentifier.h"
#include "clang/Basic/TargetOptions.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/xxhash.h"
#include <mutex>

using namespace llvm;
using namespace cudaclang;

using ArgumentList = std::vector<std::string>;

static void append(ArgumentList &Arguments, const ArgumentList &More) {
  append_range(Arguments, More);
}

static SmallVector<const char *> asPointers(const ArgumentList &Arguments) {
  return map_to_vector(Arguments,
                       [](const std::string &Text) { return Text.c_str(); });
}

/// Whether a host flag has a say in what the source means, on which the two
/// sides must agree.
static bool concernsBothSides(const opt::Arg &Flag) {
  using namespace clang::options;
  static constexpr ID Shared[] = {OPT_D,
                                  OPT_U,
                                  OPT_I_Group,
                                  OPT_clang_i_Group,
                                  OPT__sysroot_EQ,
                                  OPT_std_EQ,
                                  OPT_stdlib_EQ,
                                  OPT_gcc_toolchain,
                                  OPT_gcc_install_dir_EQ,
                                  OPT_W_Group,
                                  OPT_w,
                                  OPT_march_EQ,
                                  OPT_m_x86_Features_Group,
                                  OPT_pthread,
                                  OPT_funsigned_char,
                                  OPT_fsigned_char,
                                  OPT_fshort_enums,
                                  OPT_fshort_wchar,
                                  OPT_fpack_struct,
                                  OPT_fpack_struct_EQ,
                                  OPT_fno_rtti,
                                  OPT_fno_exceptions,
                                  OPT_fms_extensions};
  return any_of(Shared,
                [&](ID Kind) { return Flag.getOption().matches(Kind); });
}

/// Whether a host flag is for GCC alone, or for a step other than compiling.
static bool isForeign(const opt::Arg &Flag) {
  using namespace clang::options;
  const opt::Option &Kind = Flag.getOption();
  static constexpr ID Foreign[] = {OPT_UNKNOWN,      OPT_INPUT, OPT_Link_Group,
                                   OPT_M_Group,      OPT_v,     OPT_flto_EQ,
                                   OPT_save_temps_EQ};
  return Kind.hasFlag(Unsupported | LinkerInput) ||
         any_of(Foreign, [&](ID Other) { return Kind.matches(Other); });
}

/// Returns what one side takes from flags that were written for GCC.
static ArgumentList hostArguments(const ArgumentList &Written, Side Which) {
  using namespace clang::options;
  unsigned MissingIndex, MissingCount;
  opt::InputArgList Flags = clang::getDriverOptTable().ParseArgs(
      asPointers(Written), MissingIndex, MissingCount,
      opt::Visibility(ClangOption));
  opt::ArgStringList Kept;
  for (const opt::Arg *Flag : Flags) {
    if (Flag->getOption().matches(OPT_fopenmp) ||
        Flag->getOption().matches(OPT_fopenmp_EQ))
      // With -fopenmp=libgomp, Clang would ignore the pragmas.
      Kept.push_back(Which == Side::Host ? "-fopenmp" : "-D_OPENMP=202011");
    else if (!isForeign(*Flag) &&
             (Which == Side::Host || concernsBothSides(*Flag)))
      Flag->render(Flags, Kept);
  }
  return ArgumentList(Kept.begin(), Kept.end());
}

static ArgumentList deviceArguments(const FrontendOptions &Options) {
  ArgumentList Arguments = {"--cuda-device-only", "-fno-strict-aliasing",
                            "-fno-discard-value-names",
                            Options.Math.FuseMultiplyAdd ? "-ffp-contract=fast"
                                                         : "-ffp-contract=off"};
  if (Options.Math.FlushDenormals)
    Arguments.push_back("-fgpu-flush-denormals-to-zero");
  if (Options.DeviceDebugInfo)
    append(Arguments, {"-O0", "-g", "-Xclang", "-disable-O0-optnone"});
  else
    Arguments.push_back("-O3");
  if (Options.DeviceLineInfo && !Options.DeviceDebugInfo)
    Arguments.push_back("-gline-directives-only");
  return Arguments;
}

std::string cudaclang::unitIdentifier(StringRef Input,
                                      const FrontendOptions &Options) {
  SmallString<256> Text(Input);
  (void)sys::fs::make_absolute(Text);
  Text += join(Options.Arguments, " ") + join(Options.HostArguments, " ");
  return utohexstr(xxh3_64bits(Text), /*LowerCase=*/true);
}

static void setArchList(clang::PreprocessorOptions &Preprocessor,
                        ArrayRef<unsigned> ArchList) {
  if (ArchList.empty())
    return;
  constexpr StringRef Prefix = "__CUDA_ARCH_LIST__=";
  erase_if(Preprocessor.Macros, [&](const auto &Macro) {
    return StringRef(Macro.first).starts_with(Prefix);
  });
  Preprocessor.addMacroDef(
      Prefix.str() +
      join(map_range(ArchList, [](unsigned N) { return utostr(N); }), ","));
}

/// nvcc names the toolkit with -I, so it comes before the system's folders,
/// where a distribution may have put another release of the same headers.
static void addToolkitHeaders(clang::HeaderSearchOptions &Search,
                              const Toolkit &Cuda) {
  for (const std::string &Folder :
       {Cuda.IncludeDir, Cuda.IncludeDir + "/cccl"}) {
    auto FirstOfDriver = find_if(Search.UserEntries, [](const auto &Entry) {
      return StringRef(Entry.Path).contains("/c++/");
    });
    Search.UserEntries.emplace(FirstOfDriver, Folder, clang::frontend::System,
                               /*IsFramework=*/false, /*IgnoreSysRoot=*/true);
  }
}

Expected<std::shared_ptr<clang::CompilerInvocation>>
cudaclang::createInvocation(const FrontendOptions &Options, Side Which,
                            raw_ostream &Diagnostics) {
  TimeTraceScope Trace("CreateInvocation");
  static std::once_flag Once;
  std::call_once(Once, [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    InitializeNativeTargetAsmParser();
  });

  ArgumentList Arguments = {
      CUDACLANG_CLANG_PATH, "-std=gnu++17", "-nocudainc", "-nocudalib",
      "--no-offload-new-driver", "--cuda-path=" + Options.Cuda.Root,
      // Clang knows no families, like sm_100f.
      "--offload-arch=" + StringRef(Options.Arch).rtrim('f').str(),
      "-fuse-cuid=none", "-Wno-unknown-cuda-version",
      "-Wno-unknown-warning-option", "-Qunused-arguments"};
  if (Options.Relocatable)
    Arguments.push_back("-fgpu-rdc");
  dialect::addArguments(Options, Which, Arguments);
  append(Arguments, Options.Arguments);
  append(Arguments, hostArguments(Options.HostArguments, Which));
  append(Arguments, Which == Side::Device ? deviceArguments(Options)
                                          : ArgumentList{"--cuda-host-only"});
  append(Arguments, {"-x", "cuda", "--", Options.Input});

  clang::DiagnosticOptions Style;
  Style.ShowColors = Options.ColorDiagnostics;
  clang::TextDiagnosticPrinter Printer(Diagnostics, Style);
  Printer.setPrefix("cudaclang");
  clang::CreateInvocationOptions Setup;
  Setup.Diags = makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      clang::DiagnosticIDs::create(), Style, &Printer,
      /*ShouldOwnClient=*/false);
  Setup.Diags->setIgnoreAllWarnings(true);
  std::shared_ptr<clang::CompilerInvocation> Invocation =
      clang::createInvocation(asPointers(Arguments), Setup);
  if (!Invocation || Setup.Diags->hasErrorOccurred())
    return make_error<ReportedError>();

  addToolkitHeaders(Invocation->getHeaderSearchOpts(), Options.Cuda);
  setArchList(Invocation->getPreprocessorOpts(), Options.ArchList);
  // This selects the run-time calls that launch and register kernels. They are
  // the same in every toolkit that we support, and Clang must know the release.
  Invocation->getTargetOpts().SDKVersion = VersionTuple(12, 0);
  Invocation->getLangOpts().CUID = unitIdentifier(Options.Input, Options);
  Invocation->getDiagnosticOpts().ShowColors = Options.ColorDiagnostics;
  Invocation->getFrontendOpts().DisableFree = Options.LeakMemory;
  Invocation->getCodeGenOpts().DisableFree = Options.LeakMemory;
  if (Which == Side::Host)
    Invocation->getCodeGenOpts().CudaGpuBinaryFileName = "/dev/null";
  else
    Invocation->getTargetOpts().FeaturesAsWritten = {
        "+ptx" + utostr(Options.Cuda.PTXVersion)};
  dialect::adjustInvocation(Options, Which, *Invocation);
  return Invocation;
}
