//===- Registers.h - Keep a kernel's largest block launchable -------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_FASTPATHS_REGISTERS_H
#define CUDACLANG_LIB_TRANSFORMS_FASTPATHS_REGISTERS_H

#include "llvm/IR/Function.h"
#include <optional>

namespace cudaclang {

/// The most 32-bit registers that the values of \p F occupy at once.
unsigned estimateRegisters(const llvm::Function &F);

/// The threads in a block that the launch bounds of \p Kernel allow.
std::optional<unsigned> maxBlockSize(const llvm::Function &Kernel);

/// The registers that a thread of \p Kernel may have without shrinking its
/// largest block or breaking a limit, of which \p Limit is -maxrregcount's.
unsigned registerLimit(const llvm::Function &Kernel, unsigned Limit);

/// Makes ptxas keep to registerLimit. Unless told to \p Spend them, it uses as
/// few as it can by issuing loads late.
void enforceRegisterLimit(llvm::Function &Kernel, unsigned Limit, bool Spend);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_FASTPATHS_REGISTERS_H
