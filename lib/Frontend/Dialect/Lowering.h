//===- Lowering.h - The dialect's edits to freshly made IR ----------------===//
//
// The toolkit declares functions that nvcc has built in. Each family of them
// has a file here, which turns a call into instructions, an NVVM intrinsic or a
// call to libdevice, and into inline PTX only where LLVM has none of those.
// Nothing here knows of Clang.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_FRONTEND_DIALECT_LOWERING_H
#define CUDACLANG_LIB_FRONTEND_DIALECT_LOWERING_H

#include "cudaclang/Frontend/Frontend.h"
#include "llvm/IR/IRBuilder.h"
#include <functional>

namespace cudaclang::dialect {

using Builder = llvm::IRBuilder<>;

/// Emits what a call does, just before it, and returns the result if it has
/// one.
using Lowering = std::function<llvm::Value *(Builder &, llvm::CallInst &)>;

/// Each returns the lowering of the builtin \p Name, or an empty one.
Lowering findAtomic(llvm::StringRef Name);
Lowering findMath(llvm::StringRef Name, const MathOptions &Math);
Lowering findSimd(llvm::StringRef Name);
Lowering findTexture(llvm::StringRef Name);

/// Replaces every use of a builtin in the device module \p M.
void lowerBuiltins(llvm::Module &M, const FrontendOptions &Options);

/// As under nvcc, makes conversions to narrow integers go through 32 bits, and
/// the program's own divisions approximate under -use_fast_math.
void adjustArithmetic(llvm::Module &M, const MathOptions &Math);

/// Stands for nvcc's "C" constraint, whose operand is a constant string.
inline constexpr llvm::StringLiteral TextConstraint = "lc";

/// Pastes in "C" operands, and turns the PTX that LLVM can express into IR.
void simplifyAssembly(llvm::Module &M);

/// Makes each launch in device code use the calls that nvcc's does.
void lowerLaunches(llvm::Module &M);

/// Gives threadIdx, its kin and `extern __shared__` arrays their meaning.
void lowerVariables(llvm::Module &M, Side Which, bool Relocatable);

/// Makes a host module register itself with the run-time as nvcc's would.
void adjustRegistration(llvm::Module &M,
                        llvm::ArrayRef<llvm::GlobalVariable *> Managed);

/// The name of \p F in the source, if it is at file scope.
llvm::StringRef sourceName(const llvm::Function &F);

/// A type as __cudaclang/builtins.h encodes it.
struct ScalarType {
  explicit ScalarType(const llvm::Value &Code);

  unsigned Bits;
  bool IsSigned;
  bool IsFloat;
};

/// Converts between scalars: to and from truth values, between integer widths
/// and pointers, or else keeping the bits.
llvm::Value *coerce(Builder &B, llvm::Value *V, llvm::Type *To);

/// Calls an intrinsic that is not overloaded, coercing the arguments.
llvm::Value *callIntrinsic(Builder &B, llvm::Intrinsic::ID ID,
                           llvm::ArrayRef<llvm::Value *> Arguments = {});

/// Calls the function \p Name, declaring it if need be.
llvm::Value *callFunction(Builder &B, const llvm::Twine &Name,
                          llvm::Type *Result,
                          llvm::ArrayRef<llvm::Value *> Arguments);

enum class Effects { None, Reads, Any };

/// Emits inline PTX, with registers that suit the types. Several results come
/// as a structure.
llvm::Value *callPTX(Builder &B, const llvm::Twine &Text,
                     llvm::ArrayRef<llvm::Type *> Results,
                     llvm::ArrayRef<llvm::Value *> Arguments, Effects Kind);

/// Returns "{$First, ...}" with \p Count operands.
std::string operandVector(unsigned First, unsigned Count);

/// The arguments of \p Call.
inline llvm::SmallVector<llvm::Value *> argumentsOf(llvm::CallInst &Call) {
  return llvm::SmallVector<llvm::Value *>(Call.args());
}

/// Puts \p Result, which may be null if there is none, in the place of \p Call.
void replaceCall(Builder &B, llvm::CallInst &Call, llvm::Value *Result);

} // namespace cudaclang::dialect

#endif // CUDACLANG_LIB_FRONTEND_DIALECT_LOWERING_H
