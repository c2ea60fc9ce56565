//===- Gpus.h - What the NVIDIA driver says is installed ------------------===//

#ifndef CUDACLANG_LIB_DRIVER_GPUS_H
#define CUDACLANG_LIB_DRIVER_GPUS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/VersionTuple.h"
#include <string>
#include <vector>

namespace cudaclang {

struct Gpu {
  std::string Name;
  /// Like "sm_90".
  std::string Arch;
};

struct InstalledGpus {
  /// The newest CUDA release that the driver runs.
  llvm::VersionTuple DriverVersion;
  std::vector<Gpu> Devices;
};

/// Fails if there is no driver.
llvm::Expected<InstalledGpus> findGpus();

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_GPUS_H
