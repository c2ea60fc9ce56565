//===- Warp.cpp - Shuffles, votes and their kin ---------------------------===//

#include "Block.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace cudaclang::harness::cpu;

static constexpr uint64_t PredicateBit = uint64_t(1) << 32;

/// The lanes for which \p Holds, among those in \p Group.
template <typename Predicate>
static uint32_t ballot(ArrayRef<Thread> Lanes, uint32_t Group,
                       Predicate Holds) {
  uint32_t Mask = 0;
  for (const Thread &Lane : Lanes)
    if ((Group >> Lane.Lane & 1) && Holds(Lane))
      Mask |= 1u << Lane.Lane;
  return Mask;
}

static uint64_t shuffle(const Thread &Self, ArrayRef<Thread> Lanes,
                        uint32_t Group) {
  // Clamp holds the last lane to read from, and above it the bits of a lane's
  // number that select its segment.
  int Lane = Self.Lane, Operand = Self.Source % WarpSize;
  int Segment = (Self.Clamp >> 8) % WarpSize;
  int Limit = (Lane & Segment) | (Self.Clamp % WarpSize & ~Segment);
  int From = Self.Operation == WarpKind::ShuffleUp     ? Lane - Operand
             : Self.Operation == WarpKind::ShuffleDown ? Lane + Operand
             : Self.Operation == WarpKind::ShuffleButterfly
                 ? Lane ^ Operand
                 : (Lane & Segment) | (Operand & ~Segment);
  if (Self.Operation == WarpKind::ShuffleUp ? From < Limit : From > Limit)
    return Self.Value;
  // What an absent lane gives is undefined.
  return PredicateBit | (Group >> From & 1 ? Lanes[From].Value : 0);
}

static uint32_t combine(WarpKind Kind, uint32_t A, uint32_t B) {
  switch (Kind) {
  case WarpKind::Add:
    return A + B;
  case WarpKind::Min:
    return std::min<int32_t>(A, B);
  case WarpKind::Max:
    return std::max<int32_t>(A, B);
  case WarpKind::UnsignedMin:
    return std::min(A, B);
  case WarpKind::UnsignedMax:
    return std::max(A, B);
  case WarpKind::And:
    return A & B;
  case WarpKind::Or:
    return A | B;
  case WarpKind::Xor:
    return A ^ B;
  default:
    llvm_unreachable("not a reduction");
  }
}

static uint64_t resultFor(const Thread &Self, ArrayRef<Thread> Lanes,
                          uint32_t Group) {
  auto Holding = [&](uint64_t Value) {
    return ballot(Lanes, Group,
                  [&](const Thread &Lane) { return Lane.Value == Value; });
  };
  switch (Self.Operation) {
  case WarpKind::Sync:
  case WarpKind::ActiveMask:
    return Group;
  case WarpKind::ShuffleIndex:
  case WarpKind::ShuffleUp:
  case WarpKind::ShuffleDown:
  case WarpKind::ShuffleButterfly:
    return shuffle(Self, Lanes, Group);
  case WarpKind::All:
    return Holding(1) == Group;
  case WarpKind::Any:
    return Holding(1) != 0;
  case WarpKind::Uniform:
    return Holding(Self.Value) == Group;
  case WarpKind::Ballot:
    return Holding(1);
  case WarpKind::MatchAny:
    return Holding(Self.Value);
  case WarpKind::MatchAll:
    return Holding(Self.Value) == Group ? PredicateBit | Group : 0;
  default:
    uint32_t Total = Self.Value;
    for (const Thread &Lane : Lanes)
      if (&Lane != &Self && (Group >> Lane.Lane & 1))
        Total = combine(Self.Operation, Total, Lane.Value);
    return Total;
  }
}

void cudaclang::harness::cpu::completeWarpOperations(
    MutableArrayRef<Thread> Lanes) {
  uint32_t Live = ballot(Lanes, ~0u, [](const Thread &Lane) {
    return Lane.Status != Thread::Exited;
  });
  for (const Thread &First : Lanes) {
    if (First.Status != Thread::InWarpOperation)
      continue;
    // The lanes that are converged are those that got here in the same step.
    bool IsQuery = First.Operation == WarpKind::ActiveMask;
    uint32_t Group = ballot(Lanes, First.Mask, [&](const Thread &Lane) {
      return Lane.Status == Thread::InWarpOperation &&
             Lane.Operation == First.Operation && Lane.Mask == First.Mask &&
             (!IsQuery || Lane.At == First.At);
    });
    if (!IsQuery && Group != (First.Mask & Live))
      continue;
    for (Thread &Lane : Lanes)
      if (Group >> Lane.Lane & 1) {
        Lane.Result = resultFor(Lane, Lanes, Group);
        Lane.Status = Thread::Ready;
      }
  }
}

uint64_t runtime::warpOperation(ThreadState *State, const Site *At,
                                WarpKind Kind, uint32_t Mask, uint64_t Value,
                                uint32_t Source, uint32_t Clamp) {
  Thread &Self = Thread::of(State);
  if (!(Mask >> Self.Lane & 1))
    Self.fail(At, formatv("lane {0} is not in the mask {1:x8} of its warp "
                          "operation",
                          Self.Lane, Mask));
  Self.Operation = Kind;
  Self.Mask = Mask;
  Self.Value = Value;
  Self.Source = Source;
  Self.Clamp = Clamp;
  Self.suspend(Thread::InWarpOperation, At);
  return Self.Result;
}
