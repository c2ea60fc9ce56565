//===- PlaceGlobals.h - Move variables out of address space 0 -------------===//
//
// Why:      front ends other than Clang leave variables in address space 0, all
//           of which the back end would put in global memory.
// Before:   @tile = internal global [64 x float] undef, section ".shared"
// After:    @tile = internal addrspace(3) global [64 x float] undef
//           and each use sees addrspacecast(@tile), for ResolveSpacesPass.
// Sound if: a section, an annotation or an option says so; or, for constant
//           memory, nothing writes the variable and its address stays in sight.
// Errors:   a shared variable with an initialiser; a store to a constant one.
// Order:    first, before any pass draws conclusions from an initialiser.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_TRANSFORMS_ADDRESSSPACES_PLACEGLOBALS_H
#define CUDACLANG_TRANSFORMS_ADDRESSSPACES_PLACEGLOBALS_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/PassManager.h"

namespace cudaclang {

/// The address space that each named variable is to have.
using Placements = llvm::StringMap<unsigned>;

/// Reads "shared", "constant" or "global", or a section name like ".const".
std::optional<unsigned> parseSpaceName(llvm::StringRef Name);

class PlaceGlobalsPass : public llvm::PassInfoMixin<PlaceGlobalsPass> {
public:
  explicit PlaceGlobalsPass(Placements Requested = {})
      : Requested(std::move(Requested)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  Placements Requested;
};

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_ADDRESSSPACES_PLACEGLOBALS_H
