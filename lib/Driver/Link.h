//===- Link.h - Jobs that combine objects ---------------------------------===//

#ifndef CUDACLANG_LIB_DRIVER_LINK_H
#define CUDACLANG_LIB_DRIVER_LINK_H

#include "Workspace.h"

namespace cudaclang {

/// Links the relocatable device code of \p Inputs into \p Make: a cubin, a fat
/// binary or an object.
Product planDeviceLink(Workspace &Work, llvm::ArrayRef<Product> Inputs,
                       Goal Make, const Destination &To);

/// Links a program or a shared library.
llvm::Error planHostLink(Workspace &Work, llvm::ArrayRef<Product> Inputs,
                         const Destination &To);

void planArchive(Workspace &Work, llvm::ArrayRef<Product> Members,
                 const Destination &To);

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_LINK_H
