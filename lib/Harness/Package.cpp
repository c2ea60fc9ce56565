//===- Package.cpp - Compiled code that runs without a compiler -----------===//

#include "Failure.h"
#include "cudaclang/Harness/Gpu.h"
#include "cudaclang/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

namespace {

class PackagedProgram final : public Program {
public:
  PackagedProgram(Package Contents, Gpu &Device)
      : Program(Contents.Module, Device.name()), Contents(std::move(Contents)),
        Device(Device) {}

  Expected<std::vector<Dispatch>> variants(BoundLaunch &Bound) override {
    return Contents.Variants[Package::keyOf(Bound)];
  }

private:
  Expected<std::unique_ptr<Executable>> build(Build Which) override {
    const std::string &Image = Contents.Images[unsigned(Which)];
    if (Image.empty())
      return failure("--compare needs source, IR, or a pack that was made "
                     "with --compare");
    return Device.load(Image);
  }

  Package Contents;
  Gpu &Device;
};

} // namespace

std::string Package::keyOf(const BoundLaunch &Bound) {
  std::string Facts = formatv(
      "{0} {1} {2} {3}", Bound.Kernel->Entry, toString(Bound.Shape.Grid),
      toString(Bound.Shape.Block), Bound.Shape.SharedBytes);
  for (const Pointer &P : Bound.Pointers)
    Facts += formatv(" {0}:{1}:{2}", P.At, P.Target,
                     Bound.Buffers[P.Target].Data.size());
  Facts += Bound.Parameters.bytes();
  return utohexstr(xxh3_64bits(Facts));
}

namespace cudaclang::harness {

/// llvm::json finds this by the namespace of its second parameter.
static bool fromJSON(const json::Value &From, Dispatch &To, json::Path P) {
  json::ObjectMapper Map(From, P);
  std::vector<uint64_t> Shape, Layout;
  if (!Map || !Map.map("entry", To.Entry) || !Map.map("chosen", To.IsChosen) ||
      !Map.map("shape", Shape) || !Map.map("layout", Layout))
    return false;
  Shape.resize(7);
  std::copy_n(&Shape[0], 3, To.Shape.Grid.begin());
  std::copy_n(&Shape[3], 3, To.Shape.Block.begin());
  To.Shape.SharedBytes = Shape[6];
  To.Layout.assign(Layout.begin(), Layout.end());
  return true;
}

} // namespace cudaclang::harness

static Expected<json::Value> readJSON(StringRef Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  StringRef Body = *Text;
  Body.consume_front("\xEF\xBB\xBF");
  Expected<json::Value> Root = json::parse(Body);
  if (!Root)
    return within(Path, Root.takeError());
  return Root;
}

Expected<Package> Package::read(StringRef Path) {
  Expected<json::Value> Root = readJSON(Path);
  if (!Root)
    return Root.takeError();
  Package Result;
  if (Error E = readInterface(*Root).moveInto(Result.Module))
    return within(Path, std::move(E));
  json::Path::Root Place("pack");
  json::ObjectMapper Map(*Root, Place);
  if (!Map.map("optimized", Result.Images[unsigned(Build::Optimized)]) ||
      !Map.map("variants", Result.Variants) ||
      !Map.mapOptional("unoptimized",
                       Result.Images[unsigned(Build::Unoptimized)]))
    return within(Path, Place.getError());
  return Result;
}

Expected<Package> Package::readImage(StringRef Path, StringRef Signatures,
                                     Gpu &Device) {
  Package Result;
  std::string &Image = Result.Images[unsigned(Build::Optimized)];
  if (Error E = readFile(Path).moveInto(Image))
    return E;
  if (Signatures.empty()) {
    if (Error E = Device.describe(Image).moveInto(Result.Module))
      return within(Path, std::move(E));
    return Result;
  }
  Expected<json::Value> Root = readJSON(Signatures);
  if (!Root)
    return Root.takeError();
  if (Error E = readInterface(*Root).moveInto(Result.Module))
    return within(Signatures, std::move(E));
  return Result;
}

std::unique_ptr<Program> cudaclang::harness::loadPackage(Package Contents,
                                                         Gpu &Device) {
  return std::make_unique<PackagedProgram>(std::move(Contents), Device);
}
