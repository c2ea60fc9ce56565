//===- Npy.h - NumPy's .npy files -----------------------------------------===//

#ifndef CUDACLANG_HARNESS_NPY_H
#define CUDACLANG_HARNESS_NPY_H

#include "cudaclang/Harness/Array.h"

namespace cudaclang::harness {

/// Decodes any version of the format. The result is row-major and
/// little-endian, whatever the file was.
llvm::Expected<Array> parseNpy(llvm::StringRef Contents);

llvm::Expected<Array> readNpy(llvm::StringRef Path);

void writeNpy(const Array &Data, llvm::raw_ostream &OS);

} // namespace cudaclang::harness

#endif // CUDACLANG_HARNESS_NPY_H
