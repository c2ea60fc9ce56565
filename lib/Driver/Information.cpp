//===- Information.cpp - What the driver says about itself and its set-up -===//

#include "Information.h"
#include "Commands.h"
#include "Gpus.h"
#include "cudaclang/Support/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace cudaclang;

void cudaclang::printVersion(const Toolkit *Cuda, raw_ostream &OS) {
  OS << "cudaclang " CUDACLANG_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  if (Cuda)
    OS << formatv("Compatible with nvcc: NVIDIA (R) Cuda compiler driver\n"
                  "Cuda compilation tools, release {0}.{1}, V{2}\n",
                  Cuda->Version.getMajor(), *Cuda->Version.getMinor(),
                  Cuda->Version.getAsString());
}

void cudaclang::printVariables(const Toolkit &Cuda, raw_ostream &OS) {
  OS << "#$ TOP=" << Cuda.Root
     << "\n#$ NVVMIR_LIBRARY_DIR=" << sys::path::parent_path(Cuda.LibDevice)
     << "\n#$ PATH=" << sys::Process::GetEnv("PATH").value_or("")
     << "\n#$ INCLUDES=" << quoteCommand(toolkitIncludeFlags(Cuda))
     << "\n#$ SYSTEM_INCLUDES=" << quoteCommand(toolkitSystemIncludeFlags(Cuda))
     << "\n#$ LIBRARIES=" << quoteCommand(toolkitLibraryFlags(Cuda)) << '\n';
}

static raw_ostream &row(raw_ostream &OS, StringRef Label) {
  return OS << left_justify((Label + ":").str(), 16);
}

static Error printToolkit(const Toolkit &Cuda, raw_ostream &OS) {
  row(OS, "toolkit") << "CUDA " << Cuda.Version << " in " << Cuda.Root << '\n';
  row(OS, "PTX") << Cuda.PTXVersion / 10 << '.' << Cuda.PTXVersion % 10 << '\n';
  row(OS, "architectures") << join(Cuda.architectures(), " ") << '\n';
  row(OS, "default") << Cuda.defaultArchitecture() << '\n';
  for (StringRef Tool : {"ptxas", "fatbinary", "nvlink"})
    if (!sys::fs::can_execute(Cuda.BinDir + "/" + Tool))
      return createStringError("the toolkit has no " + Cuda.BinDir + "/" +
                               Tool + " that can run");
  return Error::success();
}

static void printGpus(const Toolkit *Cuda, raw_ostream &OS) {
  Expected<InstalledGpus> Found = findGpus();
  if (!Found) {
    row(OS, "driver") << toString(Found.takeError()) << '\n';
    row(OS, "GPU") << "none\n";
    return;
  }
  bool IsTooOld =
      Cuda && Found->DriverVersion.getMajor() < Cuda->Version.getMajor();
  row(OS, "driver") << "for CUDA " << Found->DriverVersion
                    << (IsTooOld ? " (too old for this toolkit)\n" : "\n");
  if (Found->Devices.empty())
    row(OS, "GPU") << "none\n";
  for (const Gpu &Device : Found->Devices)
    row(OS, "GPU") << Device.Name << ", " << Device.Arch
                   << (Cuda && !is_contained(Cuda->architectures(), Device.Arch)
                           ? " (not supported by this toolkit)\n"
                           : "\n");
}

Error cudaclang::printSetUp(Expected<Toolkit> Cuda, StringRef HostCompiler,
                            raw_ostream &OS) {
  printVersion(nullptr, OS);
  const Toolkit *Found = Cuda ? &*Cuda : nullptr;
  Error Faults = Found ? printToolkit(*Found, OS) : Cuda.takeError();
  if (!Found)
    row(OS, "toolkit") << "none\n";
  if (Expected<std::string> Library = findHostLibrary(HostCompiler)) {
    row(OS, "host compiler")
        << HostCompiler << ", with the libraries in " << *Library << '\n';
  } else {
    row(OS, "host compiler") << "none\n";
    Faults = joinErrors(std::move(Faults), Library.takeError());
  }
  printGpus(Found, OS);
  OS.flush();
  return Faults;
}
