//===- Information.h - What the driver says about itself and its set-up ---===//

#ifndef CUDACLANG_LIB_DRIVER_INFORMATION_H
#define CUDACLANG_LIB_DRIVER_INFORMATION_H

#include "cudaclang/Support/Toolkit.h"

namespace cudaclang {

/// Names cudaclang and then, in the words that build tools look for, the
/// release of nvcc that it stands in for.
void printVersion(const Toolkit *Cuda, llvm::raw_ostream &OS);

/// The variables that nvcc -v begins with, from which CMake learns the toolkit.
void printVariables(const Toolkit &Cuda, llvm::raw_ostream &OS);

/// Shows what was found, and fails if it is not enough to compile with.
llvm::Error printSetUp(llvm::Expected<Toolkit> Cuda,
                       llvm::StringRef HostCompiler, llvm::raw_ostream &OS);

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_INFORMATION_H
