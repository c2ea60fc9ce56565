//===- Variations.cpp - The same launch with awkward arguments ------------===//

#include "Variations.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Endian.h"
#include <cstring>
#include <numeric>

using namespace llvm;
using namespace cudaclang::harness;

static constexpr unsigned MaxPairs = 6;

/// Whether a buffer holds only data, and so can be moved.
static bool isPlain(const BoundLaunch &Bound, unsigned Index) {
  return none_of(Bound.Pointers,
                 [&](const Pointer &P) { return P.Holder == Index; });
}

/// How far a pointer can move and stay a valid one.
static uint64_t stepOf(const BoundLaunch &Bound, const Pointer &P) {
  return std::lcm(P.Alignment, Bound.Buffers[P.Target].Data.type().Size);
}

/// Copies buffer \p From into a new buffer for \p To, \p Distance bytes in, and
/// makes its pointers follow. Where \p To had contents, they stay.
static Error move(BoundLaunch &Bound, unsigned From, unsigned To,
                  uint64_t Distance) {
  Array &Source = Bound.Buffers[From].Data, &Target = Bound.Buffers[To].Data;
  uint64_t Size = std::max(Target.size(), Distance + Source.size());
  Expected<Array> Joined =
      Array::create(Target.type(), Size / Target.type().Size);
  if (!Joined)
    return Joined.takeError();
  std::memcpy(Joined->data() + Distance, Source.data(), Source.size());
  if (From != To)
    std::memcpy(Joined->data(), Target.data(), Target.size());
  Target = std::move(*Joined);

  for (Pointer &P : Bound.Pointers)
    if (P.Target == From) {
      P.Target = To;
      P.Offset += Distance;
      P.Begin += Distance;
      P.End += Distance;
      support::endian::write64le(Bound.slotOf(P), P.Offset);
    }
  return Error::success();
}

Error Variation::apply(BoundLaunch &Bound) const {
  if (Kind != Misaligned) {
    const Pointer &First = Bound.Pointers[Fixed],
                  &Second = Bound.Pointers[Moved];
    uint64_t Step = std::lcm(stepOf(Bound, First), stepOf(Bound, Second));
    return move(Bound, Second.Target, First.Target,
                First.Offset + (Kind == Overlapping ? Step : 0));
  }
  for (unsigned Index : seq<unsigned>(Bound.Buffers.size())) {
    uint64_t Step = 0;
    for (const Pointer &P : Bound.Pointers)
      if (P.Target == Index)
        Step = std::lcm(std::max<uint64_t>(Step, 1), stepOf(Bound, P));
    if (Step && isPlain(Bound, Index))
      if (Error E = move(Bound, Index, Index, Step))
        return E;
  }
  return Error::success();
}

std::vector<Variation>
cudaclang::harness::variationsOf(const BoundLaunch &Bound) {
  std::vector<Variation> Found;
  if (!Bound.Pointers.empty())
    Found.push_back({Variation::Misaligned, 0, 0, "misaligned"});

  auto IsFree = [&](const Pointer &P) {
    return !P.IsRestrict && P.Offset >= 0 && isPlain(Bound, P.Target);
  };
  unsigned Pairs = 0;
  for (auto [Fixed, First] : enumerate(Bound.Pointers))
    for (auto [Moved, Second] : enumerate(Bound.Pointers)) {
      // Two that may both be written are paired once.
      if (Second.IsConst || Second.Offset != 0 ||
          (!First.IsConst && Fixed > Moved) || First.Target == Second.Target ||
          !IsFree(First) || !IsFree(Second) ||
          Bound.Buffers[First.Target].Data.type() !=
              Bound.Buffers[Second.Target].Data.type() ||
          ++Pairs > MaxPairs)
        continue;
      for (auto Kind : {Variation::Identical, Variation::Overlapping})
        Found.push_back(
            {Kind, unsigned(Fixed), unsigned(Moved),
             Second.Description +
                 (Kind == Variation::Identical ? " is " : " overlaps ") +
                 First.Description});
    }
  return Found;
}
