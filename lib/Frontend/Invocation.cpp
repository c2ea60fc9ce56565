//===- Invocation.cpp - From our options to Clang's -----------------------===//
//
// Clang's driver knows the host: where libstdc++ is, and what -march=native or
// -fPIC imply. It is asked for one side's command and told nothing about the
// toolkit, which may be newer than it is.
//
//===----------------------------------------------------------------------===//

#include "Invocation.h"
#include "Dialect/Dialect.h"
#include "clang/Basic/TargetOptions.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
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

/// Picks the host flags that decide what the source means, on which the two
/// sides must agree.
static ArgumentList sharedHostArguments(const ArgumentList &Host) {
  static constexpr StringRef WithValue[] = {
      "-D",      "-U",       "-I",       "-isystem", "-idirafter",
      "-iquote", "-include", "-imacros", "--sysroot"};
  static constexpr StringRef Prefixes[] = {
      "-std=",           "-stdlib=",        "--gcc-",         "-W",
      "-march=",         "-mavx",           "-msse",          "-mssse",
      "-mfma",           "-mf16c",          "-mbmi",          "-pthread",
      "-funsigned-char", "-fsigned-char",   "-fshort-",       "-fpack-struct",
      "-fno-rtti",       "-fno-exceptions", "-fms-extensions"};
  ArgumentList Shared;
  for (size_t I = 0; I < Host.size(); ++I) {
    StringRef Flag = Host[I];
    auto Begins = [&](StringRef Prefix) { return Flag.starts_with(Prefix); };
    if (Flag == "-w" || any_of(WithValue, Begins) || any_of(Prefixes, Begins))
      Shared.push_back(Host[I]);
    if (is_contained(WithValue, Flag) && I + 1 < Host.size())
      Shared.push_back(Host[++I]);
    if (Flag == "-fopenmp" || Flag.starts_with("-fopenmp="))
      Shared.push_back("-D_OPENMP=202011");
  }
  return Shared;
}

static ArgumentList deviceArguments(const FrontendOptions &Options) {
  ArgumentList Arguments = sharedHostArguments(Options.HostArguments);
  append(Arguments, {"--cuda-device-only", "-fno-strict-aliasing",
                     "-fno-discard-value-names",
                     Options.Math.FuseMultiplyAdd ? "-ffp-contract=fast"
                                                  : "-ffp-contract=off"});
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

/// Tells this file's internal symbols from those of others in a device link.
/// It is the same for both sides and for every architecture.
static std::string unitIdentifier(const FrontendOptions &Options) {
  SmallString<256> Text(Options.Input);
  (void)sys::fs::make_absolute(Text);
  Text += join(Options.Arguments, " ");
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

  ArgumentList Arguments = {CUDACLANG_CLANG_PATH,
                            "-std=gnu++17",
                            "-nocudainc",
                            "-nocudalib",
                            "--no-offload-new-driver",
                            "--cuda-path=" + Options.Cuda.Root,
                            "--offload-arch=" + Options.Arch,
                            "-fuse-cuid=none",
                            "-Wno-unknown-cuda-version",
                            "-Qunused-arguments"};
  if (Options.Relocatable)
    Arguments.push_back("-fgpu-rdc");
  dialect::addArguments(Options, Which, Arguments);
  append(Arguments, Options.Arguments);
  if (Which == Side::Device) {
    append(Arguments, deviceArguments(Options));
  } else {
    Arguments.push_back("--cuda-host-only");
    append(Arguments, Options.HostArguments);
  }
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
      clang::createInvocation(
          map_to_vector(Arguments,
                        [](const std::string &Text) { return Text.c_str(); }),
          Setup);
  if (!Invocation || Setup.Diags->hasErrorOccurred())
    return make_error<DiagnosedError>();

  addToolkitHeaders(Invocation->getHeaderSearchOpts(), Options.Cuda);
  setArchList(Invocation->getPreprocessorOpts(), Options.ArchList);
  // This selects the run-time calls that launch and register kernels. They are
  // the same in every toolkit that we support, and Clang must know the release.
  Invocation->getTargetOpts().SDKVersion = VersionTuple(12, 0);
  Invocation->getLangOpts().CUID = unitIdentifier(Options);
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
