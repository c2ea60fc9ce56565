//===- ReadOnlyUses.h - Whether memory is only read -----------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_ADDRESSSPACES_READONLYUSES_H
#define CUDACLANG_LIB_TRANSFORMS_ADDRESSSPACES_READONLYUSES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Instruction.h"

namespace cudaclang {

/// Whether everything that \p Pointer reaches is only read through it, apart
/// from the instructions that \p Excuse accepts, and its address is not kept or
/// compared with another's.
bool isOnlyRead(llvm::Value &Pointer,
                llvm::function_ref<bool(llvm::Use &)> Excuse = nullptr);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_ADDRESSSPACES_READONLYUSES_H
