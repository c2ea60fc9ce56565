//===- Describe.h - An Interface from IR alone ----------------------------===//

#ifndef CUDACLANG_LIB_HARNESS_COMPILE_DESCRIBE_H
#define CUDACLANG_LIB_HARNESS_COMPILE_DESCRIBE_H

#include "cudaclang/Harness/Interface.h"

namespace llvm {
class Module;
} // namespace llvm

namespace cudaclang::harness {

/// IR does not say what a pointer points to, or whether an integer has a sign.
std::vector<KernelSignature> describeKernels(const llvm::Module &M);

std::vector<Variable> describeVariables(const llvm::Module &M);

} // namespace cudaclang::harness

#endif // CUDACLANG_LIB_HARNESS_COMPILE_DESCRIBE_H
