//===- MarkRestrict.h - Keep the restrict that Clang drops ----------------===//
//
// Clang emits IR for restrict on parameters alone. Here a local pointer, or a
// local or by-value struct with restrict members, gets an annotation in the
// syntax tree, which shows where its storage is in the IR. That becomes the
// mark that ScopeRestrictObjectsPass reads.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_FRONTEND_MARKRESTRICT_H
#define CUDACLANG_LIB_FRONTEND_MARKRESTRICT_H

#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace cudaclang {

/// The first step, which must see a function before the code generator does.
std::unique_ptr<clang::ASTConsumer> createRestrictAnnotator();

/// The second step: replaces the annotations in \p M with marks.
void markRestrictObjects(llvm::Module &M);

} // namespace cudaclang

#endif // CUDACLANG_LIB_FRONTEND_MARKRESTRICT_H
