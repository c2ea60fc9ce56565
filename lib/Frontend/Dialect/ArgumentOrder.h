//===- ArgumentOrder.h - Evaluate the host's arguments as g++ does --------===//
//
// C++ leaves the order open. g++, which compiles the host's code under nvcc,
// goes from right to left and Clang from left to right, so a program that calls
// make_float2(rand(), rand()) would work on other data.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_FRONTEND_DIALECT_ARGUMENTORDER_H
#define CUDACLANG_LIB_FRONTEND_DIALECT_ARGUMENTORDER_H

namespace clang {
class FunctionDecl;
} // namespace clang

namespace cudaclang::dialect {

/// In each call in \p F with several arguments that have effects, has those
/// evaluated first, last to first. Objects passed by value keep their turn.
void reverseArguments(clang::FunctionDecl &F);

} // namespace cudaclang::dialect

#endif // CUDACLANG_LIB_FRONTEND_DIALECT_ARGUMENTORDER_H
