//===- main.cpp - cudaclang-bench: compare compilers on real programs -----===//

#include "cudaclang/Bench/Report.h"
#include "cudaclang/Support/Diagnostics.h"
#include "cudaclang/Support/Files.h"
#include "cudaclang/Support/Tool.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::bench;

static constexpr char Overview[] =
    R"(builds programs with several compilers and compares their speed

  cudaclang-bench [options] FILE.cu... [nvcc flags] [-- ARGS]
  cudaclang-bench [options] SUITE.yaml [nvcc flags]

Options take their value after '='. Other words go to every compiler.
)";

static cl::OptionCategory Category("Options");
static cl::list<std::string>
    CompilerList("compiler", cl::cat(Category),
                 cl::value_desc("NAME[=COMMAND]"),
                 cl::desc("Compare this compiler; the first is the baseline "
                          "(default: nvcc, clang, cudaclang)"));
static cl::list<std::string> Only("only", cl::cat(Category), cl::CommaSeparated,
                                  cl::value_desc("NAME,..."),
                                  cl::desc("Take these programs of the suite"));
static cl::opt<unsigned> Runs("runs", cl::cat(Category), cl::init(5),
                              cl::desc("Samples for each median (default: 5)"));
static cl::opt<unsigned>
    Jobs("jobs", cl::cat(Category), cl::init(1),
         cl::desc("Commands at once; programs take turns on the GPU"));
static cl::opt<unsigned> Timeout("timeout", cl::cat(Category),
                                 cl::value_desc("SECONDS"),
                                 cl::desc("Limit for each command"));
static cl::opt<bool> CompileTime("compile-time", cl::cat(Category),
                                 cl::desc("Time the compilers; run nothing"));
static cl::opt<std::string>
    WorkDir("work-dir", cl::cat(Category), cl::value_desc("DIR"),
            cl::desc("Keep the executables, as DIR/PROGRAM/COMPILER"));
static cl::opt<bool> BuildOnly("build-only", cl::cat(Category),
                               cl::desc("Fill the work folder and stop"));
static cl::opt<bool> Reuse("reuse", cl::cat(Category),
                           cl::desc("Build only what the work folder lacks"));
static cl::opt<bool>
    PerKernel("per-kernel", cl::cat(Category),
              cl::desc("List the kernels of a suite's programs too"));
static cl::opt<std::string>
    JSONPath("json", cl::cat(Category), cl::value_desc("FILE"),
             cl::desc("Write the figures as JSON; '-' replaces the table"));

/// Takes our options from the command line, and returns what is left of it.
static Program parseCommandLine(ArrayRef<char *> Argv) {
  Program Rest;
  SmallVector<const char *> Own = {Argv.consume_front()};
  cl::HideUnrelatedOptions(Category);
  while (!Argv.empty()) {
    StringRef Word = Argv.consume_front();
    if (Word == "--") {
      Rest.Args.assign(Argv.begin(), Argv.end());
      break;
    }
    if (Word.starts_with("--") &&
        cl::getRegisteredOptions().count(Word.drop_front(2).split('=').first))
      Own.push_back(Word.data());
    else
      Rest.Build.push_back(Word.str());
  }
  cl::ParseCommandLineOptions(Own.size(), Own.data(), Overview);
  return Rest;
}

static Expected<std::vector<Program>> choosePrograms(Program Given) {
  auto FindFile = [&](ArrayRef<StringRef> Extensions) {
    return find_if(Given.Build, [&](StringRef Word) {
      return is_contained(Extensions, sys::path::extension(Word));
    });
  };
  auto SuiteFile = FindFile({".yaml", ".yml"});
  if (SuiteFile == Given.Build.end()) {
    auto Source = FindFile({".cu", ".cpp", ".cc", ".cxx"});
    if (Source == Given.Build.end())
      return createStringError("name a source file or a suite; see --help");
    Given.Name = sys::path::stem(*Source);
    PerKernel = true;
    return std::vector{Given};
  }

  Expected<std::vector<Program>> Programs = readSuite(*SuiteFile);
  if (!Programs)
    return Programs;
  Given.Build.erase(SuiteFile);
  for (const std::string &Name : Only)
    if (none_of(*Programs, [&](const Program &P) { return P.Name == Name; }))
      return createStringError("the suite has no program '" + Name + "'");
  erase_if(*Programs, [](const Program &P) {
    return !Only.empty() && !is_contained(Only, P.Name);
  });
  for (Program &P : *Programs) {
    append_range(P.Build, Given.Build);
    append_range(P.Args, Given.Args);
  }
  return Programs;
}

static Expected<Comparison> chooseComparison(Program Given) {
  Comparison C;
  if (Error E = choosePrograms(std::move(Given)).moveInto(C.Programs))
    return E;
  for (const std::string &Text :
       CompilerList.empty() ? Words{"nvcc", "clang", "cudaclang"}
                            : Words(CompilerList.begin(), CompilerList.end()))
    if (Error E = Compiler::parse(Text).moveInto(C.Compilers.emplace_back()))
      return E;

  auto Name = [](const auto &Named) -> StringRef { return Named.Name; };
  if (Error E = checkNames(to_vector(map_range(C.Programs, Name)), "program"))
    return E;
  if (Error E = checkNames(to_vector(map_range(C.Compilers, Name)), "compiler"))
    return E;
  return C;
}

static Error measure(Comparison &C, const char *Argv0) {
  MeasureOptions Options;
  if (Error E = Toolkit::find().moveInto(Options.CUDA))
    return E;
  Options.ToolDir = sys::path::parent_path(
      sys::fs::getMainExecutable(Argv0, reinterpret_cast<void *>(&measure)));
  Options.Reuse = Reuse;
  Options.Runs = Runs;
  Options.Jobs = Jobs;
  Options.TimeoutSeconds = Timeout;

  Expected<TemporaryFolder> Temporary = TemporaryFolder::create();
  if (!Temporary)
    return Temporary.takeError();
  SmallString<128> Dir(WorkDir.empty() ? Temporary->path() : WorkDir);
  sys::fs::make_absolute(Dir);
  Options.WorkDir = Dir.str();

  if (Error E = buildPrograms(C, Options))
    return E;
  if (BuildOnly)
    return Error::success();
  if (!CompileTime)
    return timeKernels(C, Options);
  timeCompilers(C, Options);
  return Error::success();
}

static Error present(const Report &Results) {
  Error Failures = Error::success();
  for (const Failure &F : Results.Failures)
    Failures = joinErrors(
        std::move(Failures),
        createStringError(F.Program + " with " + F.Compiler + ": " + F.Reason));
  if (Results.Rows.empty())
    return Failures;
  if (JSONPath != "-")
    Results.printTable(outs(), PerKernel);
  outs().flush();
  if (JSONPath.empty())
    return Failures;
  std::string JSON;
  raw_string_ostream OS(JSON);
  Results.printJSON(OS);
  return joinErrors(std::move(Failures), writeOutputFile(JSONPath, JSON));
}

static Error run(ArrayRef<char *> Argv) {
  Program Given = parseCommandLine(Argv);
  if (Runs == 0 || Jobs == 0)
    return createStringError("--runs and --jobs must be at least 1");
  if ((BuildOnly || Reuse) && WorkDir.empty())
    return createStringError("--build-only and --reuse need --work-dir");
  Expected<Comparison> C = chooseComparison(std::move(Given));
  if (!C)
    return C.takeError();
  if (Error E = measure(*C, Argv.front()))
    return E;
  return present(Report(*C, /*OfKernels=*/!CompileTime));
}

int main(int Argc, char **Argv) {
  initTool(Argc, Argv);
  exitTool(reportError(run(ArrayRef(Argv, Argc))));
}
