//===- HostObject.h - Putting device code into host objects ---------------===//

#ifndef CUDACLANG_LIB_DRIVER_HOSTOBJECT_H
#define CUDACLANG_LIB_DRIVER_HOSTOBJECT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include <string>

namespace cudaclang {

/// Makes \p Fatbin the contents of the section that \p Object has for it, if it
/// has one. Doing this last lets host code be generated while ptxas runs.
llvm::Error spliceFatbinary(llvm::SmallVectorImpl<char> &Object,
                            llvm::StringRef Fatbin);

/// The object that a device link yields. It registers \p Fatbin, the linked
/// code, with the CUDA runtime on behalf of the objects whose relocatable
/// \p Modules went into it. It links into programs and shared libraries alike.
llvm::Expected<llvm::SmallVector<char, 0>>
makeDeviceLinkObject(llvm::ArrayRef<std::string> Modules,
                     llvm::StringRef Fatbin);

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_HOSTOBJECT_H
