//===- ScopedAtomics.h - Keep the order and scope of an atomicrmw ---------===//
//
// Why:      LLVM 22 prints each atomicrmw as relaxed at the device's scope,
//           whatever it says.
// Before:   %old = atomicrmw add ptr addrspace(1) %p, i32 1
//                  syncscope("system") acquire
// After:    %old = call i32 asm "atom.acquire.global.sys.add.u32 $0, [$1], $2;"
// Declines: the unnamed scope, which front ends use for want of another; and
//           operations that PTX lacks.
// Order:    last, so that every pass sees the instruction.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_NUMERICS_SCOPEDATOMICS_H
#define CUDACLANG_TRANSFORMS_NUMERICS_SCOPEDATOMICS_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace cudaclang {

/// The syncscope of an atomicrmw that really has to reach the whole system.
inline constexpr llvm::StringLiteral SystemScope = "system";

void lowerScopedAtomics(llvm::Module &M);

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_NUMERICS_SCOPEDATOMICS_H
