//===- Pipeline.h - The order of passes for device code -------------------===//

#ifndef CUDACLANG_TRANSFORMS_PIPELINE_H
#define CUDACLANG_TRANSFORMS_PIPELINE_H

#include "cudaclang/Transforms/AddressSpaces/PlaceGlobals.h"
#include "cudaclang/Transforms/FastPaths/Options.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Passes/OptimizationLevel.h"
#include "llvm/Support/CodeGen.h"
#include <string>

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace cudaclang {

struct PipelineOptions {
  llvm::OptimizationLevel Level = llvm::OptimizationLevel::O3;
  FastPathOptions FastPaths;
  /// Path of libdevice; if empty, the installed toolkit's is used when needed.
  std::string LibDevice;
  /// nvcc's -fmad, for libdevice. Other code carries it in its contract flags.
  bool FuseMultiplyAdd = true;
  /// Whether other device code may be linked with this module, as with -rdc.
  bool Relocatable = false;
  /// Where variables that the front end left in address space 0 belong.
  Placements Spaces;
};

/// The whole pipeline for one device module, LLVM's passes included.
llvm::ModulePassManager buildPipeline(llvm::PassBuilder &Builder,
                                      const PipelineOptions &Options);

/// Lets \p Builder parse the names of our passes and "cudaclang<On>".
/// \p Defaults hold where a name is given no parameters.
void registerPasses(llvm::PassBuilder &Builder,
                    const PipelineOptions &Defaults);

/// Lists the names that registerPasses adds, one a line.
void printPassNames(llvm::raw_ostream &OS);

/// Adds our stages to the default pipelines that \p Builder makes. They leave
/// host modules alone.
void extendDefaultPipeline(llvm::PassBuilder &Builder,
                           const PipelineOptions &Options);

} // namespace cudaclang

#endif // CUDACLANG_TRANSFORMS_PIPELINE_H
