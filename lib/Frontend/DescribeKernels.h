//===- DescribeKernels.h - Signatures from the syntax tree ----------------===//

#ifndef CUDACLANG_LIB_FRONTEND_DESCRIBEKERNELS_H
#define CUDACLANG_LIB_FRONTEND_DESCRIBEKERNELS_H

#include "cudaclang/Frontend/Signature.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace cudaclang {

/// Describes each kernel that \p Generator has defined, in the module's order.
std::vector<KernelSignature> describeKernels(clang::CodeGenerator &Generator);

} // namespace cudaclang

#endif // CUDACLANG_LIB_FRONTEND_DESCRIBEKERNELS_H
