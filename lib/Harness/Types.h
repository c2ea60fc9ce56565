//===- Types.h - C types seen as NumPy's ----------------------------------===//

#ifndef CUDACLANG_LIB_HARNESS_TYPES_H
#define CUDACLANG_LIB_HARNESS_TYPES_H

#include "cudaclang/Frontend/Signature.h"
#include "cudaclang/Harness/Array.h"

namespace cudaclang::harness {

/// The element type of a number; nothing for any other type.
std::optional<ElementType> numberType(const SignatureType &Type);

/// Whether \p Type is one of LLVM's integers, which have no sign.
bool isSignless(const SignatureType &Type);

/// The type of every number in \p Type, if it holds one kind and nothing else.
std::optional<ElementType> uniformType(const SignatureType &Type);

bool containsPointer(const SignatureType &Type);

/// Whether an array of \p Given may be passed as an array of \p Wanted.
bool holds(const ElementType &Given, const SignatureType &Wanted);

} // namespace cudaclang::harness

#endif // CUDACLANG_LIB_HARNESS_TYPES_H
