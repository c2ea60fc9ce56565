//===- Jit.h - Host code for a lowered module -----------------------------===//

#ifndef CUDACLANG_LIB_HARNESS_CPU_JIT_H
#define CUDACLANG_LIB_HARNESS_CPU_JIT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace llvm {
class Module;
namespace orc {
class LLJIT;
} // namespace orc
} // namespace llvm

namespace cudaclang::harness::cpu {

class Jit {
public:
  /// If \p Quick, the code is made sooner and runs slower.
  static llvm::Expected<Jit> compile(llvm::Module &M, bool Quick);
  Jit(Jit &&);
  ~Jit();

  llvm::Expected<void *> lookUp(llvm::StringRef Symbol);

private:
  explicit Jit(std::unique_ptr<llvm::orc::LLJIT> Engine);

  std::unique_ptr<llvm::orc::LLJIT> Engine;
};

} // namespace cudaclang::harness::cpu

#endif // CUDACLANG_LIB_HARNESS_CPU_JIT_H
