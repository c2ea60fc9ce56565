//===- Architectures.cpp - What -arch, -code and -gencode ask for ---------===//

#include "Architectures.h"
#include "CommandLine.h"
#include "Gpus.h"
#include "cudaclang/Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;
using namespace cudaclang;

unsigned cudaclang::archNumber(StringRef Arch) {
  unsigned Number = 0;
  StringRef Digits = Arch.split('_').second;
  Digits.consumeInteger(10, Number);
  return Number;
}

std::string cudaclang::virtualName(StringRef Arch) {
  return ("compute_" + Arch.split('_').second).str();
}

static bool isPlain(StringRef Arch) { return isDigit(Arch.back()); }

Words cudaclang::plainArchitectures(const Toolkit &Cuda) {
  Words Names = Cuda.architectures();
  erase_if(Names, [](StringRef Name) { return !isPlain(Name); });
  return Names;
}

namespace {
class Chooser {
public:
  explicit Chooser(const Toolkit &Cuda) : Cuda(Cuda) {}

  Error addShorthand(StringRef Name, bool SingleImage);
  Error addGencode(StringRef Text);
  Error addCodes(StringRef Virtual, const Words &Codes);

  std::map<std::pair<unsigned, std::string>, DeviceCode> Chosen;

private:
  Expected<std::string> resolve(StringRef Name) const;
  DeviceCode &codeFor(const std::string &Arch);
  void addMachine(const std::string &Arch, const std::string &Machine);
  Error addNative();
  void addAll(bool MajorOnly);

  const Toolkit &Cuda;
};
} // namespace

/// Quotes and brackets only group the items, however many shells they passed.
static Words splitCodes(StringRef Text) {
  SmallVector<StringRef> Items;
  SplitString(Text, Items, ",[]\"'\\ ");
  return Words(Items.begin(), Items.end());
}

Expected<std::string> Chooser::resolve(StringRef Name) const {
  std::string Arch =
      Name.consume_front("compute_") || Name.consume_front("lto_")
          ? ("sm_" + Name).str()
          : Name.str();
  if (Error E = Cuda.checkArchitecture(Arch))
    return E;
  return Arch;
}

DeviceCode &Chooser::codeFor(const std::string &Arch) {
  DeviceCode &Code = Chosen[{archNumber(Arch), Arch}];
  Code.Arch = Arch;
  return Code;
}

void Chooser::addMachine(const std::string &Arch, const std::string &Machine) {
  Words &Machines = codeFor(Arch).Machines;
  if (!is_contained(Machines, Machine))
    Machines.push_back(Machine);
}

Error Chooser::addCodes(StringRef Virtual, const Words &Codes) {
  if (Virtual.starts_with("sm_"))
    return createStringError("an architecture that has a code list must be "
                             "virtual: write '" +
                             virtualName(Virtual) + "' for '" + Virtual + "'");
  Expected<std::string> Arch = resolve(Virtual);
  if (!Arch)
    return Arch.takeError();
  if (Codes.empty())
    return createStringError("the code list for '" + Virtual + "' is empty");
  for (StringRef Code : Codes) {
    Expected<std::string> Machine = resolve(Code);
    if (!Machine)
      return Machine.takeError();
    bool IsPTX = Code.starts_with("compute_");
    if (IsPTX ? *Machine != *Arch : archNumber(*Machine) < archNumber(*Arch))
      return createStringError("'" + Code + "' cannot be made from '" +
                               Virtual + "'");
    if (IsPTX)
      codeFor(*Arch).EmbedPTX = true;
    else // Code that uses an architecture's own features keeps their suffix.
      addMachine(*Arch, !isPlain(*Arch) && isPlain(*Machine)
                            ? *Machine + Arch->back()
                            : *Machine);
  }
  return Error::success();
}

Error Chooser::addGencode(StringRef Text) {
  Words Virtual, Codes, Stray;
  Words *List = &Stray;
  for (StringRef Item : splitCodes(Text)) {
    if (Item.consume_front("arch="))
      List = &Virtual;
    else if (Item.consume_front("code="))
      List = &Codes;
    if (!Item.empty())
      List->emplace_back(Item);
  }
  if (Virtual.size() != 1 || Codes.empty() || !Stray.empty())
    return createStringError("'-gencode " + Text +
                             "' is not like 'arch=compute_90,code=sm_90'");
  return addCodes(Virtual.front(), Codes);
}

Error Chooser::addNative() {
  std::vector<Gpu> Devices =
      expectedToOptional(findGpus()).value_or(InstalledGpus()).Devices;
  if (Devices.empty()) {
    reportWarning("-arch=native found no GPU; compiling for " +
                  Cuda.defaultArchitecture());
    return addShorthand(Cuda.defaultArchitecture(), /*SingleImage=*/false);
  }
  for (const Gpu &Device : Devices) {
    if (Error E = Cuda.checkArchitecture(Device.Arch))
      return E;
    addMachine(Device.Arch, Device.Arch);
  }
  return Error::success();
}

void Chooser::addAll(bool MajorOnly) {
  Words All = plainArchitectures(Cuda);
  std::string NewestMajor;
  for (const std::string &Arch : All) {
    bool IsMajor = archNumber(Arch) % 10 == 0;
    if (IsMajor || !MajorOnly || Arch == All.front())
      addMachine(Arch, Arch);
    if (IsMajor)
      NewestMajor = Arch;
  }
  codeFor(NewestMajor).EmbedPTX = true;
}

Error Chooser::addShorthand(StringRef Name, bool SingleImage) {
  if (Name == "native")
    return addNative();
  if (Name == "all" || Name == "all-major") {
    addAll(Name == "all-major");
    return Error::success();
  }
  Expected<std::string> Arch = resolve(Name);
  if (!Arch)
    return Arch.takeError();
  codeFor(*Arch).EmbedPTX = true;
  if (Name.starts_with("compute_"))
    return Error::success();
  addMachine(*Arch, *Arch);
  if (!isPlain(*Arch) && !SingleImage)
    codeFor(StringRef(*Arch).drop_back().str()).EmbedPTX = true;
  return Error::success();
}

Expected<std::vector<DeviceCode>>
cudaclang::chooseDeviceCode(const opt::ArgList &Args, const Toolkit &Cuda,
                            bool SingleImage) {
  Chooser Choice(Cuda);
  for (const std::string &Text : Args.getAllArgValues(OPT_gencode))
    if (Error E = Choice.addGencode(Text))
      return E;

  StringRef Arch = Args.getLastArgValue(OPT_arch, Cuda.defaultArchitecture());
  if (Args.hasArg(OPT_gpu_code)) {
    Words Codes = splitCodes(join(Args.getAllArgValues(OPT_gpu_code), ","));
    if (Error E = Choice.addCodes(
            Args.hasArg(OPT_arch) ? Arch.str() : virtualName(Arch), Codes))
      return E;
  } else if (Args.hasArg(OPT_arch) || Choice.Chosen.empty()) {
    if (Error E = Choice.addShorthand(Arch, SingleImage))
      return E;
  }
  auto Codes = make_second_range(Choice.Chosen);
  return std::vector<DeviceCode>(Codes.begin(), Codes.end());
}
