//===- Objects.h - The memory that one launch may touch -------------------===//

#ifndef CUDACLANG_LIB_HARNESS_CPU_OBJECTS_H
#define CUDACLANG_LIB_HARNESS_CPU_OBJECTS_H

#include "Layout.h"
#include "cudaclang/Harness/Binding.h"

namespace cudaclang::harness::cpu {

class Objects {
public:
  /// \p Addresses says where each buffer is. Only if \p Checks is a history of
  /// accesses kept.
  Objects(const Layout &Module, const KernelLayout &Kernel,
          const BoundLaunch &Bound, llvm::ArrayRef<uint64_t> Addresses,
          bool Checks, bool FindRaces);

  /// By the slots of the module's layout.
  const Origin *const *slots() const { return Slots.data(); }
  const Extent &pointer(unsigned Identity) const {
    return *Pointers[Identity - 1]->Reach;
  }

  /// The object at an address or a shared offset, or else one just beside it.
  const Origin *findAddress(uint64_t Address) const {
    return findIn(Absolute, Address);
  }
  const Origin *findShared(uint64_t Offset) const {
    return findIn(Shared, Offset);
  }

private:
  const Origin *add(uint64_t Begin, Extent Reach);
  /// Visitors are kept if there is an \p ElementSize.
  const History *addHistory(uint64_t Base, uint64_t Size, bool OfTraffic,
                            bool OfUsers = false, uint64_t ElementSize = 0);
  static const Origin *findIn(llvm::ArrayRef<const Origin *> Sorted,
                              uint64_t Place);

  std::deque<Extent> Extents;
  std::deque<Origin> Origins;
  std::deque<History> Histories;
  std::vector<std::unique_ptr<void, void (*)(void *)>> Records;
  std::vector<const Origin *> Slots, Pointers, Absolute, Shared;
};

} // namespace cudaclang::harness::cpu

#endif // CUDACLANG_LIB_HARNESS_CPU_OBJECTS_H
