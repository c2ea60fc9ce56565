//===- UnitIdentifier.h - A name for one compilation of a file ------------===//

#ifndef CUDACLANG_FRONTEND_UNITIDENTIFIER_H
#define CUDACLANG_FRONTEND_UNITIDENTIFIER_H

#include "cudaclang/Frontend/Frontend.h"

namespace cudaclang {

/// Hexadecimal digits that tell the symbols of \p Input from those of other
/// files in a device link. They are the same for both sides and for every
/// architecture.
std::string unitIdentifier(llvm::StringRef Input,
                           const FrontendOptions &Options);

} // namespace cudaclang

#endif // CUDACLANG_FRONTEND_UNITIDENTIFIER_H
