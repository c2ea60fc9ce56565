//===- Interface.h - What a module offers to a launch ---------------------===//

#ifndef CUDACLANG_HARNESS_INTERFACE_H
#define CUDACLANG_HARNESS_INTERFACE_H

#include "cudaclang/Frontend/Signature.h"
#include "llvm/Support/Error.h"

namespace llvm::json {
class Value;
} // namespace llvm::json

namespace cudaclang::harness {

/// A __device__ or __constant__ variable that the host can reach.
struct Variable {
  std::string Name;
  std::string Symbol;
  SignatureType Type;
};

struct Interface {
  std::vector<KernelSignature> Kernels;
  std::vector<Variable> Variables;

  /// Finds a kernel by its source or entry name. An empty \p Name finds the
  /// only kernel.
  llvm::Expected<const KernelSignature *>
  findKernel(llvm::StringRef Name) const;
};

/// The name in the source, like "blas::scale<float>", of a kernel or variable.
std::string sourceName(llvm::StringRef Symbol);

/// Reads what --signatures writes, and "variables" if that is there too.
llvm::Expected<Interface> readInterface(const llvm::json::Value &Root);

} // namespace cudaclang::harness

#endif // CUDACLANG_HARNESS_INTERFACE_H
