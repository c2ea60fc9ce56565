//===- Package.cpp - Compiled code that runs without a compiler -----------===//

#include "Failure.h"
#include "cudaclang/Harness/Gpu.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace cudaclang::harness;

namespace {

class PackagedProgram final : public Program {
public:
  PackagedProgram(Package Contents, Gpu &Device)
      : Program(Contents.Module, Device.name()), Contents(std::move(Contents)),
        Device(Device) {}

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
