//===- Lowering.h - From device IR to IR for the host ---------------------===//

#ifndef CUDACLANG_LIB_HARNESS_CPU_LOWERING_H
#define CUDACLANG_LIB_HARNESS_CPU_LOWERING_H

#include "Layout.h"
#include "cudaclang/Harness/Cpu.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"

namespace cudaclang::harness::cpu {

using Builder = llvm::IRBuilder<>;

/// Rewrites \p M to run on the model, and says in \p Result what it needs.
llvm::Error lowerModule(llvm::Module &M, const CpuOptions &Options,
                        Layout &Result);

/// What the steps of lowering share.
class Lowering {
public:
  Lowering(const CpuOptions &Options, Layout &Result)
      : Options(Options), Result(Result) {}

  /// Calls a function of the model. Integers are resized to fit it.
  template <typename Return, typename... Parameters, typename... Operands>
  llvm::Value *call(Builder &B, Return (*Callee)(Parameters...),
                    Operands... Values) {
    auto *Type = llvm::FunctionType::get(typeOf<Return>(B),
                                         {typeOf<Parameters>(B)...}, false);
    return B.CreateCall(Type, hostPointer(B, reinterpret_cast<void *>(Callee)),
                        {operand(B, typeOf<Parameters>(B), Values)...});
  }

  static llvm::Constant *hostPointer(Builder &B, const void *Address);

  /// The running thread's ThreadState, in the function that \p B is in.
  llvm::Value *thread(Builder &B);
  llvm::Value *threadField(Builder &B, uint64_t Offset);
  /// A place in the entry block of \p F, just after thread() is known.
  llvm::BasicBlock::iterator prologue(llvm::Function &F);

  Site &addSite(const llvm::Instruction &I);
  /// Stops the launch at \p I, with \p Problem, unless \p Holds.
  void require(llvm::Instruction &I, llvm::Value *Holds, const char *Problem);

  /// The host address, as an integer, that a pointer of any space means.
  llvm::Value *addressOf(Builder &B, llvm::Value *Pointer);
  llvm::Value *pointerTo(Builder &B, llvm::Value *Address, llvm::Type *Type);
  static bool isWindowed(unsigned Space);

  /// Records that \p I is \p What, which the model lacks.
  void refuse(const llvm::Instruction &I, const llvm::Twine &What);

  const CpuOptions &Options;
  Layout &Result;
  /// Indices into the layout's variables.
  llvm::DenseMap<const llvm::Value *, unsigned> Variables;
  /// The functions in which a thread may give way to others, and those with a
  /// load that becomes ld.global.nc.
  llvm::DenseSet<const llvm::Function *> Suspending, NonCoherent;
  llvm::DenseSet<const llvm::DIFile *> KernelFiles;
  /// The first refusal.
  std::string Refusal;

private:
  template <typename T> static llvm::Type *typeOf(Builder &B) {
    if constexpr (std::is_void_v<T>)
      return B.getVoidTy();
    else if constexpr (std::is_pointer_v<T>)
      return B.getPtrTy();
    else if constexpr (std::is_floating_point_v<T>)
      return llvm::Type::getScalarTy<T>(B.getContext());
    else
      return B.getIntNTy(sizeof(T) * 8);
  }

  template <typename T>
  static llvm::Value *operand(Builder &B, llvm::Type *Type, T Value) {
    if constexpr (std::is_convertible_v<T, llvm::Value *>)
      return Type->isIntegerTy() ? B.CreateZExtOrTrunc(Value, Type) : Value;
    else if constexpr (std::is_pointer_v<T>)
      return hostPointer(B, Value);
    else
      return llvm::ConstantInt::get(Type, uint64_t(Value));
  }

  llvm::Value *windowBase(Builder &B, llvm::Type *PointerType);

  llvm::DenseMap<const llvm::Function *, llvm::Instruction *> Threads;
};

/// Whether \p Call was added by lowering.
bool isModelCall(const llvm::CallBase &Call);

// The steps, in the order in which they run.

/// Turns intrinsics that access memory into plain instructions.
void exposeAccesses(llvm::Module &M);
/// Gives each variable its place, without changing the module.
llvm::Error placeVariables(Lowering &State, llvm::Module &M);
/// Puts a check before each access.
void checkAccesses(Lowering &State, llvm::Function &F);
/// Makes loops that may wait for another thread give way to it.
void instrumentWaiting(Lowering &State, llvm::Module &M);
/// Replaces what is particular to the GPU, or would trap on the host.
void lowerOperations(Lowering &State, llvm::Function &F);
/// Replaces variables by their places, and leaves no access or cast that
/// depends on a window.
void lowerAddressSpaces(Lowering &State, llvm::Module &M);

/// Computes the arithmetic that \p Words name, as in {"fma", "rz", "ftz", "f"}.
/// Returns null if they name none.
llvm::Value *lowerArithmetic(Lowering &State, Builder &B,
                             llvm::ArrayRef<llvm::StringRef> Words,
                             llvm::ArrayRef<llvm::Value *> Operands,
                             llvm::Type *ResultType);
/// Replaces the uses of inline assembly, if it is of the little that we know.
bool lowerAssembly(Lowering &State, llvm::CallInst &Call);

} // namespace cudaclang::harness::cpu

#endif // CUDACLANG_LIB_HARNESS_CPU_LOWERING_H
