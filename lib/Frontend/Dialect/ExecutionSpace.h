//===- ExecutionSpace.h - Where each function may run ---------------------===//
//
// Clang overloads on __host__ and __device__; nvcc does not. For nvcc they add
// up over the declarations of one function, never choose among overloads, and
// are checked afterwards. So Clang is told that every function runs on both
// sides, and what the program wrote is kept apart:
//
//   Qualifiers.cpp  records it, as attributes that have a source location;
//   Parsing.cpp     keeps Clang from judging a body by the other side's rules;
//   OneSide.cpp     withholds the other side's bodies from code generation,
//                   then reports the calls that cross over.
//
// All state is in the AST, since any part may come from a precompiled header.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_FRONTEND_DIALECT_EXECUTIONSPACE_H
#define CUDACLANG_LIB_FRONTEND_DIALECT_EXECUTIONSPACE_H

#include "cudaclang/Frontend/Frontend.h"

namespace clang {
class AnnotateAttr;
class ASTConsumer;
class CodeGenerator;
class Decl;
class FunctionDecl;
class Sema;
} // namespace clang

namespace cudaclang::dialect {

enum class Space {
  Host,
  Device,
  Both,
  Kernel,
  /// Wherever it is called: an unqualified lambda, or a constexpr, defaulted or
  /// implicit function.
  Caller
};

Space spaceOf(const clang::FunctionDecl &F);

/// Whether this very declaration is written with __device__.
bool saysDevice(const clang::FunctionDecl &F);

/// Whether \p Which has code for a function. For a kernel the host has a stub.
inline bool runsOn(Space Where, Side Which) {
  return Where != (Which == Side::Host ? Space::Device : Space::Host);
}

/// The texts of the `annotate` attributes that we put on declarations.
namespace mark {
/// A __shared__ variable that Clang would refuse for having a constructor.
inline constexpr llvm::StringLiteral Shared = "cudaclang.shared";
inline constexpr llvm::StringLiteral Managed = "cudaclang.managed";
/// A function after `#pragma nv_exec_check_disable`.
inline constexpr llvm::StringLiteral Unchecked = "cudaclang.unchecked";
/// Begins the message to give if this side needs the function.
inline constexpr llvm::StringLiteral Error = "cudaclang.error:";
} // namespace mark

/// Returns the annotation of \p D whose text begins with \p Mark, or null.
const clang::AnnotateAttr *findMark(const clang::Decl &D, llvm::StringRef Mark);

/// Teaches Clang the attributes that CUDA's qualifiers expand to.
void registerQualifiers();

/// Names the attribute that each function and local variable gets, after those
/// that were written and before it is matched with earlier declarations.
inline constexpr llvm::StringLiteral DeclarationHook = "__cudaclang_declared";

/// Returns the consumer that accompanies parsing.
std::unique_ptr<clang::ASTConsumer> createParsingConsumer(Side Which);

/// Reports each use of a function that \p Which lacks, and makes it trap.
void checkCrossings(Side Which, clang::Sema &S,
                    clang::CodeGenerator &Generator);

} // namespace cudaclang::dialect

#endif // CUDACLANG_LIB_FRONTEND_DIALECT_EXECUTIONSPACE_H
