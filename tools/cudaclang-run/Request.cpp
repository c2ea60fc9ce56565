//===- Request.cpp - The options that need no compiler --------------------===//

#include "Request.h"
#include "cudaclang/Harness/Gpu.h"
#include "cudaclang/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

cl::OptionCategory &harness::runOptions() {
  static cl::OptionCategory Category("Options");
  return Category;
}

static cl::list<std::string> Inputs(cl::Positional, cl::cat(runOptions()),
                                    cl::desc("<code> [<launch.yaml>]"));
static cl::opt<std::string> Kernel("kernel", cl::value_desc("name"),
                                   cl::desc("The kernel to run"),
                                   cl::cat(runOptions()));
static cl::list<unsigned> Grid("grid", cl::CommaSeparated,
                               cl::value_desc("x,y,z"),
                               cl::desc("Blocks in the grid"),
                               cl::cat(runOptions()));
static cl::list<unsigned> Block("block", cl::CommaSeparated,
                                cl::value_desc("x,y,z"),
                                cl::desc("Threads in a block"),
                                cl::cat(runOptions()));
static cl::opt<unsigned> Shared("shared", cl::value_desc("bytes"),
                                cl::desc("Dynamic shared memory"),
                                cl::cat(runOptions()));
static cl::list<std::string>
    Arguments("arg", cl::value_desc("value"),
              cl::desc("The next argument: a number, a .npy file, or YAML"),
              cl::cat(runOptions()));
static cl::list<std::string>
    Selected("launch", cl::value_desc("name"),
             cl::desc("Run only this launch of the file"),
             cl::cat(runOptions()));
static cl::opt<std::string>
    Output("out", cl::value_desc("folder"),
           cl::desc("Write buffer argument N to argN.npy there"),
           cl::cat(runOptions()));
static cl::opt<bool> Compare(
    "compare",
    cl::desc("Demand the same bits from unoptimised and optimised code"),
    cl::cat(runOptions()));
static cl::opt<std::string>
    Earlier("against", cl::value_desc("folder"),
            cl::desc("Demand the results that an earlier --out wrote"),
            cl::cat(runOptions()));
static cl::opt<double> Absolute("atol",
                                cl::desc("Absolute tolerance for --against"),
                                cl::cat(runOptions()));
static cl::opt<double> Relative("rtol",
                                cl::desc("Relative tolerance for --against"),
                                cl::cat(runOptions()));
static cl::opt<unsigned>
    Repeats("repeat", cl::init(15), cl::value_desc("runs"),
            cl::desc("Timed runs on a GPU (default: 15; 0 for none)"),
            cl::cat(runOptions()));
static cl::opt<std::string> Signatures(
    "signatures", cl::value_desc("file"),
    cl::desc("What cudaclang --signatures wrote, for PTX or a cubin"),
    cl::cat(runOptions()));

static bool hasExtension(StringRef Path, ArrayRef<StringRef> Extensions) {
  return is_contained(Extensions, sys::path::extension(Path).lower());
}

static bool isCompiledFile(StringRef Path) {
  return hasExtension(Path, {".ptx", ".cubin", ".fatbin", ".pack"});
}

/// Reads the launches in a YAML file, or in the comments of source or IR.
static Expected<LaunchFile> readLaunches(StringRef Path, bool IsYAML) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  if (!IsYAML) {
    *Text = Grid.empty() ? extractLaunchLines(*Text) : "";
    if (Text->empty())
      *Text = "{}";
  }
  Expected<Node> Root = parseDocument(*Text, Path);
  if (!Root)
    return Root.takeError();
  return parseLaunchFile(*Root, sys::path::parent_path(Path));
}

static std::string absolutePath(StringRef Path) {
  SmallString<128> Whole = Path;
  sys::fs::make_absolute(Whole);
  return Whole.str().str();
}

static Expected<Node> readArguments() {
  Node List = Node::scalar("", "--arg");
  List.Kind = Node::List;
  for (StringRef Text : Arguments) {
    // A file's name is not YAML, whatever is in it.
    if (Text.ends_with_insensitive(".npy"))
      List.Items.push_back(Node::scalar(absolutePath(Text), "--arg"));
    else if (Error E = parseDocument(Text, "--arg")
                           .moveInto(List.Items.emplace_back()))
      return E;
  }
  return List;
}

static Error applyOverrides(std::vector<Launch> &Launches) {
  for (StringRef Name : Selected)
    if (none_of(Launches, [&](auto &Next) { return Next.Name == Name; }))
      return createStringError(
          "no launch is named '" + Name + "'; the launches are " +
          join(map_range(Launches, [](auto &Next) { return Next.Name; }),
               ", "));
  if (!Selected.empty())
    erase_if(Launches,
             [](auto &Next) { return !is_contained(Selected, Next.Name); });

  for (Launch &Next : Launches) {
    if (!Kernel.empty())
      Next.Kernel = Kernel;
    if (!Grid.empty())
      Next.Grid.assign(Grid.begin(), Grid.end());
    if (!Block.empty())
      Next.Block.assign(Block.begin(), Block.end());
    if (Shared.getNumOccurrences())
      Next.SharedBytes = Shared;
    if (!Arguments.empty())
      if (Error E = readArguments().moveInto(Next.Arguments))
        return E;
  }
  return Error::success();
}

Expected<Request> Request::read() {
  StringRef YAML, Source, Compiled;
  for (StringRef Input : Inputs) {
    StringRef &Slot = hasExtension(Input, {".yaml", ".yml"}) ? YAML
                      : isCompiledFile(Input)                ? Compiled
                                                             : Source;
    if (!Slot.empty())
      return createStringError("'" + Slot + "' and '" + Input +
                               "' cannot be given together; an argument of "
                               "the kernel goes after --arg");
    Slot = Input;
  }
  StringRef Described = !YAML.empty()     ? YAML
                        : !Source.empty() ? Source
                                          : Compiled;
  if (Described.empty())
    return createStringError("no input file; see --help");

  Request Result;
  if (Error E = readLaunches(Described, !YAML.empty()).moveInto(Result.File))
    return E;
  if (!Compiled.empty() || !Source.empty())
    Result.File.Source = Compiled.empty() ? Source : Compiled;
  if (Result.File.Source.empty())
    return createStringError(YAML + ": no 'source' is given");
  if (Error E = applyOverrides(Result.File.Launches))
    return E;

  Result.Session.Compare = Compare;
  Result.Session.TimedRuns = Repeats;
  Result.Session.OutputDirectory = Output;
  Result.Session.EarlierDirectory = Earlier;
  if (Absolute.getNumOccurrences() || Relative.getNumOccurrences())
    Result.Session.EarlierTolerance = {Absolute, Relative};
  return Result;
}

bool Request::isCompiled() const { return isCompiledFile(File.Source); }

Error Request::runCompiled() const {
  Expected<Gpu &> Device = Gpu::get();
  if (!Device)
    return createStringError("'" + File.Source +
                             "' is compiled for a GPU, and there is " +
                             toString(Device.takeError()));
  Expected<Package> Code =
      hasExtension(File.Source, {".pack"})
          ? Package::read(File.Source)
          : Package::readImage(File.Source, Signatures, *Device);
  if (!Code)
    return Code.takeError();
  return runLaunches(*loadPackage(std::move(*Code), *Device), File.Launches,
                     Session, outs());
}
