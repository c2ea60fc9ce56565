//===- Launch.cpp - What to run, as the user described it -----------------===//

#include "cudaclang/Harness/Launch.h"
#include "Failure.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

static constexpr size_t MaxLaunches = 4096;
static constexpr size_t MaxNamesInMap = 1024;

std::string harness::toString(const Dim3 &D) {
  return formatv("({0}, {1}, {2})", D[0], D[1], D[2]);
}

std::string harness::resolvePath(StringRef Directory, StringRef File) {
  if (sys::path::is_absolute(File))
    return File.str();
  SmallString<128> Path = Directory;
  sys::path::append(Path, File);
  return Path.str().str();
}

std::string harness::extractLaunchLines(StringRef Source) {
  std::string Text;
  bool Found = false;
  Source.consume_front("\xEF\xBB\xBF");
  for (StringRef Line : split(Source, '\n')) {
    StringRef Rest = Line.ltrim();
    if ((Rest.consume_front("// ") || Rest.consume_front("; ")) &&
        Rest.consume_front("LAUNCH:")) {
      Found = true;
      Text.append(Line.size() - Rest.size(), ' ');
      Text += Rest;
    }
    Text += '\n';
  }
  return Found ? Text : std::string();
}

/// Adds the map \p Name of \p From, if there is one, to \p Into.
static Error merge(const Node &From, StringRef Name, Node &Into) {
  const Node *Map = From.find(Name);
  if (!Map)
    return Error::success();
  if (Map->Kind != Node::Map)
    return Map->error("'" + Name + "' takes a map from names");
  if (Map->Items.size() > MaxNamesInMap)
    return Map->error("'" + Name + "' may have at most " +
                      Twine(MaxNamesInMap) + " entries");
  for (const Node &Item : Map->Items)
    Into.set(Item.Key, Item);
  return Error::success();
}

static std::vector<std::string> texts(const Node &List) {
  std::vector<std::string> Result;
  for (const Node &Item : List.asList())
    Result.push_back(Item.Text);
  return Result;
}

/// Overrides in \p Result what \p From gives.
static Error readLaunch(const Node &From, Launch &Result) {
  std::string Side;
  Error Problems[] = {From.read("name", Result.Name),
                      From.read("kernel", Result.Kernel),
                      From.read("grid", Result.Grid),
                      From.read("block", Result.Block),
                      From.read("shared", Result.SharedBytes),
                      From.read("compare", Result.Comparable),
                      From.read("path", Side),
                      merge(From, "buffers", Result.Buffers),
                      merge(From, "globals", Result.Globals)};
  if (Error E = firstOf(Problems))
    return E;

  if (From.find("expect")) {
    Result.Expectations = {};
    if (Error E = merge(From, "expect", Result.Expectations))
      return E;
  }
  if (const Node *Arguments = From.find("args")) {
    if (Arguments->Kind == Node::Scalar)
      return Arguments->error("'args' takes a list, or a map by parameter");
    Result.Arguments = *Arguments;
  }
  if (Side == "fast" || Side == "original")
    Result.ExpectedPath = Side == "fast" ? Path::Fast : Path::Original;
  else if (!Side.empty())
    return From.find("path")->error("'path' takes fast or original");
  if (const Node *Names = From.find("variants"))
    Result.ExpectedVariants = texts(*Names);
  if (const Node *Names = From.find("constants"))
    Result.Constants = texts(*Names);
  // The name becomes a folder under --out.
  if (StringRef(Result.Name).contains('/') || Result.Name == "." ||
      Result.Name == "..")
    return From.error("the name of a launch cannot be a path");
  return Error::success();
}

static Error readFlags(const Node &Flags, StringRef Directory,
                       std::vector<std::string> &Result) {
  for (const Node &Item : Flags.asList()) {
    StringRef Flag = Item.Text;
    if (Flag.size() > 2 && Flag.consume_front("-I"))
      Result.push_back("-I" + resolvePath(Directory, Flag));
    else if (Flag.size() > 2 &&
             (Flag.starts_with("-D") || Flag.starts_with("-U") ||
              Flag.starts_with("-std=")))
      Result.push_back(Flag.str());
    else
      return Item.error("'flags' takes -DNAME, -UNAME, -IDIR and -std=VERSION");
  }
  return Error::success();
}

/// Measures a tree in the units of MaxDocumentNodes.
static uint64_t weight(const Node &Tree) {
  uint64_t Total = 1 + (Tree.Text.size() + Tree.Key.size()) / 64;
  for (const Node &Item : Tree.Items)
    Total += weight(Item);
  return Total;
}

Expected<LaunchFile> harness::parseLaunchFile(const Node &Root,
                                              StringRef Directory) {
  static const StringRef Keys[] = {"source",  "flags", "launches", "name",
                                   "kernel",  "grid",  "block",    "shared",
                                   "buffers", "args",  "globals",  "expect",
                                   "compare", "path",  "variants", "constants"};
  ArrayRef<StringRef> LaunchKeys = ArrayRef(Keys).drop_front(3);

  LaunchFile File;
  Launch Common;
  Common.Directory = Directory;
  Common.Arguments.Kind = Node::List;
  Common.Arguments.Place = Root.Place;
  if (Error E = Root.checkKeys(Keys))
    return E;
  if (Error E = readLaunch(Root, Common))
    return E;
  if (Error E = Root.read("source", File.Source))
    return E;
  if (!File.Source.empty())
    File.Source = resolvePath(Directory, File.Source);
  if (const Node *Flags = Root.find("flags"))
    if (Error E = readFlags(*Flags, Directory, File.Flags))
      return E;

  const Node *Launches = Root.find("launches");
  if (!Launches) {
    File.Launches.push_back(std::move(Common));
    return File;
  }
  if (Launches->Kind != Node::List || Launches->Items.empty() ||
      Launches->Items.size() > MaxLaunches)
    return Launches->error("'launches' takes a list of 1 to " +
                           Twine(MaxLaunches) + " launches");
  if ((weight(Root) - weight(*Launches)) * Launches->Items.size() >
      MaxDocumentNodes)
    return Launches->error("the launches inherit more than " +
                           Twine(MaxDocumentNodes) + " values in all");
  StringSet<> Names;
  for (const Node &Item : Launches->Items) {
    Launch &Next = File.Launches.emplace_back(Common);
    Next.Name = utostr(File.Launches.size());
    if (Error E = Item.checkKeys(LaunchKeys))
      return E;
    if (Error E = readLaunch(Item, Next))
      return E;
    if (!Names.insert(Next.Name).second)
      return Item.error("two launches are named '" + Next.Name + "'");
  }
  return File;
}
