//===- Objects.cpp - The memory that one launch may touch -----------------===//

#include "Objects.h"
#include "cudaclang/Analysis/NVPTX.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;
using namespace cudaclang::harness::cpu;

const Origin *Objects::add(uint64_t Begin, Extent Reach) {
  Origins.push_back({Begin, &Extents.emplace_back(std::move(Reach))});
  return &Origins.back();
}

const History *Objects::addHistory(uint64_t Base, uint64_t Size, bool OfTraffic,
                                   bool OfUsers, uint64_t ElementSize) {
  if (!OfTraffic && !OfUsers && !ElementSize)
    return nullptr;
  // Pages that the kernel does not touch cost nothing.
  auto Zeros = [&](uint64_t Count, size_t Bytes) {
    return Records.emplace_back(safe_calloc(Count, Bytes), std::free).get();
  };
  History &Bytes = Histories.emplace_back();
  Bytes.Base = Base;
  if (OfTraffic)
    Bytes.Traffic = static_cast<std::atomic<uint64_t> *>(
        Zeros(Size / 32 + 1, sizeof(uint64_t)));
  if (OfUsers)
    Bytes.Users =
        static_cast<std::atomic<uint32_t> *>(Zeros(Size, sizeof(uint32_t)));
  if (ElementSize) {
    Bytes.ElementSize = ElementSize;
    Bytes.Visitors = static_cast<std::array<Visitor, 2> *>(
        Zeros(Size / ElementSize, 2 * sizeof(Visitor)));
  }
  return &Bytes;
}

Objects::Objects(const Layout &Module, const KernelLayout &Kernel,
                 const BoundLaunch &Bound, ArrayRef<uint64_t> Addresses,
                 bool Checks, bool FindRaces) {
  bool OfTraffic = Checks && Kernel.HasNonCoherentLoads;

  std::vector<const History *> ByBuffer(Bound.Buffers.size());
  for (auto [Index, Next] : enumerate(Bound.Buffers)) {
    if (!Next.Symbol.empty())
      continue;
    SmallVector<const Pointer *> Users;
    for (const Pointer &P : Bound.Pointers)
      if (P.Target == Index)
        Users.push_back(&P);
    bool IsContested = Users.size() > 1 &&
                       any_of(Users, [](auto *P) { return P->IsRestrict; });
    Extent Whole{"buffer '" + Next.Name + "'", GlobalSpace, Next.Data.size()};
    if (Users.size() == 1) {
      Whole.Name = Users.front()->Description;
      Whole.PointerOffset = Users.front()->Offset;
    }
    Whole.Bytes = ByBuffer[Index] = addHistory(
        Addresses[Index], Whole.Size, OfTraffic, Checks && IsContested,
        FindRaces ? Next.Data.type().Size : 0);
    Absolute.push_back(add(Addresses[Index], std::move(Whole)));
  }

  for (const Pointer &P : Bound.Pointers)
    Pointers.push_back(
        add(Addresses[P.Target] + P.Begin,
            {P.Description, GlobalSpace, P.End - P.Begin,
             int64_t(P.Offset - P.Begin), unsigned(Pointers.size() + 1),
             P.IsRestrict, ByBuffer[P.Target]}));

  std::vector<const Origin *> Variables;
  for (const ModuleVariable &Next : Module.Variables) {
    Extent Reach = Next.Reach;
    if (Next.IsDynamic)
      Reach.Size = Bound.Shape.SharedBytes;
    if (Reach.Space == GlobalSpace)
      Reach.Bytes = addHistory(Next.Begin, Reach.Size, OfTraffic);
    Variables.push_back(add(Next.Begin, std::move(Reach)));
    if (Next.Reach.Space != SharedSpace)
      Absolute.push_back(Variables.back());
  }
  for (unsigned Index : Kernel.SharedVariables)
    Shared.push_back(Variables[Index]);
  for (auto *List : {&Absolute, &Shared})
    stable_sort(*List, [](auto *A, auto *B) { return A->Begin < B->Begin; });

  ArrayRef<SignatureField> Parameters = Bound.Kernel->Parameters;
  for (const OriginSlot &Slot : Module.Slots) {
    Slots.push_back(Slot.IsVariable ? Variables[Slot.Index] : nullptr);
    if (!Slot.IsVariable && Slot.Index < Parameters.size())
      for (auto [P, From] : zip(Bound.Pointers, Pointers))
        if (!P.Holder && P.At == Parameters[Slot.Index].Offset + Slot.Offset)
          Slots.back() = From;
  }
}

const Origin *Objects::findIn(ArrayRef<const Origin *> Sorted, uint64_t Place) {
  constexpr uint64_t Near = Array::Alignment;
  const auto *Above =
      partition_point(Sorted, [&](auto *Next) { return Next->Begin <= Place; });
  if (Above != Sorted.begin() &&
      Place - Above[-1]->Begin < Above[-1]->Reach->Size + Near)
    return Above[-1];
  return Above != Sorted.end() && (*Above)->Begin - Place <= Near ? *Above
                                                                  : nullptr;
}
