//===- Layout.h - Where lowering put things -------------------------------===//

#ifndef CUDACLANG_LIB_HARNESS_CPU_LAYOUT_H
#define CUDACLANG_LIB_HARNESS_CPU_LAYOUT_H

#include "Runtime.h"
#include "cudaclang/Harness/Array.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

namespace cudaclang::harness::cpu {

/// Windows start with unused bytes, so that no object is at offset zero.
constexpr uint64_t WindowStart = 1024;

struct ModuleVariable {
  std::string Symbol;
  /// An extern __shared__ array has no size of its own.
  bool IsDynamic = false;
  /// An address, or an offset for shared memory.
  uint64_t Begin = 0;
  Extent Reach;
  /// The compiled symbol that holds its first value; empty for zeros.
  std::string Image;
};

/// A pointer whose origin the launch supplies: a variable's, or the one at
/// some offset in a parameter.
struct OriginSlot {
  bool IsVariable;
  unsigned Index;
  uint64_t Offset;

  bool operator==(const OriginSlot &Other) const {
    return IsVariable == Other.IsVariable && Index == Other.Index &&
           Offset == Other.Offset;
  }
};

struct KernelLayout {
  /// The compiled symbol that runs one thread.
  std::string Symbol;
  void (*Run)(void **Parameters) = nullptr;
  /// Its threads wait for each other, so each needs a stack.
  bool NeedsFibers = false;
  bool HasNonCoherentLoads = false;
  uint64_t StackBytes = 0;
  uint64_t StaticSharedBytes = 0;
  uint64_t MaxThreads = UINT64_MAX;
  /// Indices of the shared variables that it can reach.
  std::vector<unsigned> SharedVariables;
};

/// Compiled code holds the addresses of what is in here.
struct Layout {
  llvm::StringMap<KernelLayout> Kernels;
  std::vector<ModuleVariable> Variables;
  std::vector<OriginSlot> Slots;
  std::deque<Site> Sites;
  std::deque<Extent> LocalExtents;
  /// The memory of global and constant variables.
  std::vector<Array> Storage;
  uint64_t ConstantBase = 0;
  uint64_t DynamicSharedOffset = WindowStart;
};

} // namespace cudaclang::harness::cpu

#endif // CUDACLANG_LIB_HARNESS_CPU_LAYOUT_H
