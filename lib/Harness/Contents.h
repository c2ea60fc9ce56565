//===- Contents.h - Filling buffers from their descriptions ---------------===//

#ifndef CUDACLANG_LIB_HARNESS_CONTENTS_H
#define CUDACLANG_LIB_HARNESS_CONTENTS_H

#include "cudaclang/Harness/Array.h"
#include "cudaclang/Harness/Document.h"

namespace cudaclang::harness {

/// Makes the buffer that \p Description gives by "file", or by "type", "shape"
/// and one of "values", "fill", "ramp" and "random". \p Name seeds it by
/// default. If there is \p Like, the type and shape are by default its own.
llvm::Expected<Array> makeArray(const Node &Description, llvm::StringRef Name,
                                llvm::StringRef Directory,
                                const Array *Like = nullptr);

} // namespace cudaclang::harness

#endif // CUDACLANG_LIB_HARNESS_CONTENTS_H
