//===- Architectures.h - What -arch, -code and -gencode ask for -----------===//

#ifndef CUDACLANG_LIB_DRIVER_ARCHITECTURES_H
#define CUDACLANG_LIB_DRIVER_ARCHITECTURES_H

#include "ArgumentText.h"
#include "cudaclang/Support/Toolkit.h"

namespace llvm::opt {
class ArgList;
} // namespace llvm::opt

namespace cudaclang {

/// One compilation of the device side, and what is made of its PTX. Virtual
/// architectures are spelt as real ones here: compute_90 is "sm_90".
struct DeviceCode {
  std::string Arch;
  bool EmbedPTX = false;
  /// The architectures that ptxas assembles for.
  Words Machines;
};

/// The 90 of "sm_90a".
unsigned archNumber(llvm::StringRef Arch);

/// The "compute_90a" of "sm_90a".
std::string virtualName(llvm::StringRef Arch);

/// Those of the toolkit's architectures that have no suffix.
Words plainArchitectures(const Toolkit &Cuda);

/// Oldest first, and never empty. \p SingleImage is for -ptx and -cubin, where
/// sm_90a does not bring compute_90 along.
llvm::Expected<std::vector<DeviceCode>>
chooseDeviceCode(const llvm::opt::ArgList &Args, const Toolkit &Cuda,
                 bool SingleImage);

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_ARCHITECTURES_H
