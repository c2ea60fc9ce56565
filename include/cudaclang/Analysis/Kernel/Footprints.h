//===- Footprints.h - The bytes that a kernel's accesses can reach --------===//

#ifndef CUDACLANG_ANALYSIS_KERNEL_FOOTPRINTS_H
#define CUDACLANG_ANALYSIS_KERNEL_FOOTPRINTS_H

#include "cudaclang/Analysis/Kernel/Bounds.h"

namespace llvm {
class BatchAAResults;
} // namespace llvm

namespace cudaclang {

enum class Memory : uint8_t {
  Global,
  /// Shared, local, constant or parameter memory, which no global pointer
  /// reaches.
  Private,
  Unknown,
};

Memory memoryOf(const llvm::Value *Pointer);

/// Whether \p I is a plain load or store that may reach global memory.
bool isGlobalAccess(const llvm::Instruction &I);

/// Whether \p I may reach global memory in some other way.
bool hasHiddenAccess(const llvm::Instruction &I);

/// Whether the alias scopes of \p I hold throughout the kernel. Those of a
/// restrict pointer that is declared in a loop hold for one iteration only.
bool hasLastingScopes(const llvm::Instruction &I);

/// The bytes from Base + Begin up to Base + End, all three fixed.
struct Footprint {
  llvm::Value *Base;
  Polynomial Begin, End;

  /// Grows to cover \p Other, more simply for what \p Guard is known to check.
  void include(const Footprint &Other, Indices &Algebra,
               const Conditions &Guard);
};

struct Access {
  /// \p I is a global access.
  Access(llvm::Instruction &I, Indices &Algebra);

  llvm::Instruction *Inst;
  bool IsWrite;
  int64_t Size;
  std::optional<Address> Where;

  /// All that it reaches within the algebra's scope, provided \p Guard holds.
  std::optional<Footprint> reach(Bounds &Limits, Conditions &Guard) const;
};

/// Whether LLVM knows that the two never overlap, whichever thread or iteration
/// runs them: because one is based on a restrict pointer, for example.
bool areKnownApart(const Access &A, const Access &B, llvm::BatchAAResults &AA);

/// The accesses through one base pointer.
struct Array {
  Footprint Reach;
  llvm::SmallVector<Access> Accesses;
  bool Written = false;
};

/// Everything that one launch of a kernel does to global memory.
struct KernelFootprints {
  /// Caps compile time, which is quadratic in the accesses.
  static constexpr int MaxAccesses = 256;

  /// Fails if \p Kernel has too many accesses.
  static std::optional<KernelFootprints> compute(llvm::Function &Kernel,
                                                 Bounds &Limits);

  llvm::SmallVector<Array, 0> Arrays;
  /// Gathers, scatters and accesses through loaded pointers.
  llvm::SmallVector<Access> Unbounded;
  /// Whether anything but the arrays' stores may write global memory.
  bool HasUnboundedWrite = false;
  /// What the footprints rest on.
  Conditions Guard;
};

} // namespace cudaclang

#endif // CUDACLANG_ANALYSIS_KERNEL_FOOTPRINTS_H
