//===- Binding.h - A launch checked against its kernel --------------------===//

#ifndef CUDACLANG_HARNESS_BINDING_H
#define CUDACLANG_HARNESS_BINDING_H

#include "cudaclang/Harness/Array.h"
#include "cudaclang/Harness/Interface.h"
#include "cudaclang/Harness/Launch.h"

namespace cudaclang::harness {

/// What every architecture that CUDA supports allows.
constexpr uint32_t MaxBlockThreads = 1024;
constexpr uint32_t MaxStaticSharedBytes = 48 << 10;
constexpr uint32_t MaxConstantBytes = 64 << 10;
constexpr uint32_t MaxParameterBytes = 32764;
/// What the largest allows.
constexpr uint32_t MaxSharedBytes = 227 << 10;

struct Buffer {
  std::string Name;
  Array Data;
  /// Set if this mirrors a variable of the module.
  std::string Symbol = {};
  /// False for a variable that keeps the value that the module gives it.
  bool IsGiven = true;
};

/// A pointer that the host stores, once it knows where the buffers are.
struct Pointer {
  /// The buffer that holds it; none if the parameters do.
  std::optional<unsigned> Holder;
  uint64_t At = 0;
  /// The buffer that it points into, and how many bytes in.
  unsigned Target = 0;
  int64_t Offset = 0;
  /// The bytes of that buffer that it may reach.
  uint64_t Begin = 0, End = 0;
  /// From its type.
  bool IsRestrict = false, IsConst = false;
  uint64_t Alignment = 1;
  /// Like "argument 2 (m.elements)".
  std::string Description;
  /// Like "arg2.elements"; empty unless the parameters hold it.
  std::string OutputName;
};

/// An entry that does a launch's work: the kernel's own, or a reshaped variant.
struct Dispatch {
  std::string Entry;
  Geometry Shape;
  /// A variant's last argument.
  std::vector<uint32_t> Layout = {};
  /// Whether a launch stub would pick this variant.
  bool IsChosen = false;
  /// Its guard has found that no two threads write one element.
  bool IsRegrouped = false;

  bool isVariant() const { return !Layout.empty(); }
  /// Like "tile4x4".
  llvm::StringRef variantName() const {
    return llvm::StringRef(Entry).rsplit('$').second;
  }
};

/// Everything that a device needs. Running it updates the buffers.
struct BoundLaunch {
  const KernelSignature *Kernel;
  Geometry Shape;
  Array Parameters;
  std::vector<Buffer> Buffers;
  std::vector<Pointer> Pointers;

  /// Where \p P is stored.
  char *slotOf(const Pointer &P);

  /// Of each buffer.
  std::vector<uint64_t> hostAddresses() const;

  /// Turns each Pointer from an offset into an address, given the address of
  /// each buffer, and back.
  void relocate(llvm::ArrayRef<uint64_t> Addresses);
  void unrelocate(llvm::ArrayRef<uint64_t> Addresses);

  /// The launch as it was asked for.
  Dispatch original() const { return {Kernel->Entry, Shape}; }

  /// The address of each parameter, as cuLaunchKernel takes them.
  std::vector<void *> parameterAddresses(const Dispatch &How);
};

/// Checks \p Description against the kernel's signature and makes its buffers.
llvm::Expected<BoundLaunch> bind(const Launch &Description,
                                 const Interface &Module);

} // namespace cudaclang::harness

#endif // CUDACLANG_HARNESS_BINDING_H
