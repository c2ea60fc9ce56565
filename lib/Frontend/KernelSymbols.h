//===- KernelSymbols.h - Kernels as nvcc's objects know them --------------===//

#ifndef CUDACLANG_LIB_FRONTEND_KERNELSYMBOLS_H
#define CUDACLANG_LIB_FRONTEND_KERNELSYMBOLS_H

#include "cudaclang/Frontend/Frontend.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace cudaclang {

/// Lets a kernel be declared in one object and defined in another, whichever
/// compiler made each.
void matchKernelSymbols(clang::CodeGenerator &Generator, Side Which);

} // namespace cudaclang

#endif // CUDACLANG_LIB_FRONTEND_KERNELSYMBOLS_H
