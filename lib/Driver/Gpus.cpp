//===- Gpus.cpp - What the NVIDIA driver says is installed ----------------===//

#include "Gpus.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"

using namespace llvm;
using namespace cudaclang;

/// Calls a function of the driver API and says whether it succeeded.
template <typename... Types>
static bool call(sys::DynamicLibrary &Driver, const char *Name,
                 Types... Values) {
  auto *Function =
      reinterpret_cast<int (*)(Types...)>(Driver.getAddressOfSymbol(Name));
  return Function && Function(Values...) == 0;
}

Expected<InstalledGpus> cudaclang::findGpus() {
  // Values of CUdevice_attribute.
  constexpr int CapabilityMajor = 75, CapabilityMinor = 76;

  sys::DynamicLibrary Driver = sys::DynamicLibrary::getLibrary("libcuda.so.1");
  int Version = 0, Count = 0;
  if (!Driver.isValid() || !call(Driver, "cuDriverGetVersion", &Version))
    return createStringError("none (libcuda.so.1 does not load)");
  InstalledGpus Found = {VersionTuple(Version / 1000, Version % 1000 / 10), {}};
  if (!call(Driver, "cuInit", 0U) || !call(Driver, "cuDeviceGetCount", &Count))
    return Found;
  for (int Ordinal = 0; Ordinal < Count; ++Ordinal) {
    int Device, Major, Minor;
    char Name[256];
    if (call(Driver, "cuDeviceGet", &Device, Ordinal) &&
        call(Driver, "cuDeviceGetName", Name, int(sizeof Name), Device) &&
        call(Driver, "cuDeviceGetAttribute", &Major, CapabilityMajor, Device) &&
        call(Driver, "cuDeviceGetAttribute", &Minor, CapabilityMinor, Device))
      Found.Devices.push_back({Name, "sm_" + utostr(Major * 10 + Minor)});
  }
  return Found;
}
