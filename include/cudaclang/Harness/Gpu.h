//===- Gpu.h - Running kernels through the CUDA driver --------------------===//
//
// The driver is loaded at run time, so the tools start on any machine.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_HARNESS_GPU_H
#define CUDACLANG_HARNESS_GPU_H

#include "cudaclang/Harness/Program.h"
#include <map>

namespace cudaclang::harness {

/// The first GPU that CUDA shows.
class Gpu {
public:
  /// Fails, saying why, if there is no driver or no device.
  static llvm::Expected<Gpu &> get();

  virtual ~Gpu() = default;
  virtual std::string name() const = 0;
  /// Like "sm_90".
  virtual std::string architecture() const = 0;
  virtual unsigned multiprocessors() const = 0;

  /// Loads PTX, a cubin or a fat binary.
  virtual llvm::Expected<std::unique_ptr<Executable>>
  load(llvm::StringRef Image) = 0;

  /// What the driver knows of the kernels in \p Image: their names, and the
  /// sizes but not the types of their parameters.
  virtual llvm::Expected<Interface> describe(llvm::StringRef Image) = 0;
};

/// Compiled code with its signatures, which runs without a compiler.
struct Package {
  Interface Module;
  /// By Build; the unoptimised one may be empty.
  std::string Images[2];
  /// The guards of variants are IR, so they are evaluated while packing. These
  /// are the results, by the key of each launch.
  std::map<std::string, std::vector<Dispatch>> Variants;

  /// Differs for any two launches that a guard can tell apart.
  static std::string keyOf(const BoundLaunch &Bound);

  /// Reads what `cudaclang-run --pack` wrote.
  static llvm::Expected<Package> read(llvm::StringRef Path);
  /// Reads PTX or a cubin. The driver describes it unless there is a file of
  /// \p Signatures.
  static llvm::Expected<Package>
  readImage(llvm::StringRef Path, llvm::StringRef Signatures, Gpu &Device);
};

std::unique_ptr<Program> loadPackage(Package Contents, Gpu &Device);

} // namespace cudaclang::harness

#endif // CUDACLANG_HARNESS_GPU_H
