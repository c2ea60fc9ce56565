//===- Checks.cpp - Judging each memory access ----------------------------===//

#include "Block.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness::cpu;

namespace {

/// One access by one thread, once its object is known.
struct Access {
  Thread &Self;
  const Site &At;
  const Extent &Reach;
  uint64_t Address, Size;
  /// From the start of the extent.
  int64_t Offset;

  [[noreturn]] void fail(const Twine &Adjective, const Twine &Detail) const;
  void checkTraffic(uint64_t Begin, uint64_t End) const;
  void checkRestrict(uint64_t Begin, uint64_t End) const;
  void checkRace(uint64_t Begin, uint64_t End) const;
};

/// The word that a History keeps for each byte.
struct Users {
  /// The Identity of the first pointer to reach it, and of another. If any
  /// that has reached it is restrict, one of these is.
  uint32_t First : 15, Second : 15, IsWritten : 2;
};

} // namespace

static std::string describe(const Site &At, uint64_t Size) {
  static constexpr StringLiteral Verbs[] = {"read", "write", "atomic update"};
  return formatv("{0} of {1} byte{2}", Verbs[At.Kind], Size,
                 Size == 1 ? "" : "s");
}

void Access::fail(const Twine &Adjective, const Twine &Detail) const {
  Self.fail(&At, formatv("{0}{1} at byte offset {2} of {3}{4}", Adjective,
                         describe(At, Size), Offset - Reach.PointerOffset,
                         Reach.Name, Detail));
}

/// Notes what is done to bytes [Begin, End) of the history.
void Access::checkTraffic(uint64_t Begin, uint64_t End) const {
  constexpr uint64_t Written = 0x5555555555555555, Cached = Written << 1;
  constexpr uint64_t BytesPerWord = 32;
  bool Writes = At.Kind != Site::Load;
  if (!Writes && !At.IsNonCoherent)
    return;
  while (Begin < End) {
    uint64_t First = Begin % BytesPerWord;
    uint64_t Count = std::min(End - Begin, BytesPerWord - First);
    uint64_t Span = ~uint64_t(0) >> (64 - 2 * Count) << 2 * First;
    uint64_t Mine = Span & (Writes ? Written : Cached);
    std::atomic<uint64_t> &Word = Reach.Bytes->Traffic[Begin / BytesPerWord];
    uint64_t Old = Word.load(std::memory_order_relaxed);
    if ((Old & Mine) != Mine)
      Old = Word.fetch_or(Mine, std::memory_order_relaxed);
    if (Old & Span & ~Mine)
      fail("", Writes ? ", which this launch reads with ld.global.nc"
                      : " with ld.global.nc, but this launch writes it");
    Begin += Count;
  }
}

void Access::checkRestrict(uint64_t Begin, uint64_t End) const {
  const Objects &Memory = Self.Owner->Launch.Memory;
  for (; Begin < End; ++Begin) {
    std::atomic<uint32_t> &Word = Reach.Bytes->Users[Begin];
    uint32_t Old = Word.load(std::memory_order_relaxed);
    Users New;
    do {
      New = bit_cast<Users>(Old);
      New.IsWritten |= At.Kind != Site::Load;
      if (!New.First)
        New.First = Reach.Identity;
      else if (New.First != Reach.Identity && (!New.Second || Reach.IsRestrict))
        New.Second = Reach.Identity;
    } while (bit_cast<uint32_t>(New) != Old &&
             !Word.compare_exchange_weak(Old, bit_cast<uint32_t>(New)));
    if (!New.IsWritten || !New.Second)
      continue;

    const Extent &First = Memory.pointer(New.First);
    const Extent &Second = Memory.pointer(New.Second);
    if (!First.IsRestrict && !Second.IsRestrict)
      continue;
    bool NameSecond =
        &First == &Reach || (&Second != &Reach && Second.IsRestrict);
    fail("broken __restrict__ promise: ",
         ", which " + (NameSecond ? Second : First).Name +
             " reaches too, and which is written");
  }
}

void Access::checkRace(uint64_t Begin, uint64_t End) const {
  Visitor Me{uint32_t(Self.Owner->place() + 1),
             Self.Warp * WarpSize + Self.Lane, Self.Owner->Phase};
  auto IsUnordered = [&](const Visitor &Other) {
    return Other.Block &&
           (Other.Block != Me.Block ||
            (Other.Thread != Me.Thread && Other.Phase == Me.Phase));
  };
  uint64_t Step = Reach.Bytes->ElementSize;
  for (uint64_t Index = Begin / Step; Index * Step < End; ++Index) {
    auto &[Reader, Writer] = Reach.Bytes->Visitors[Index];
    if (IsUnordered(Writer) || (At.Kind == Site::Store && IsUnordered(Reader)))
      Self.Owner->Launch.Raced = true;
    if (IsUnordered(Writer) && At.Kind == Site::Store)
      Self.Owner->Launch.WritesRaced = true;
    if (At.Kind == Site::Store)
      Writer = Me;
    else if (!IsUnordered(Reader))
      Reader = Me;
    else
      (Reader.Block == Me.Block ? Reader.Thread : Reader.Block) =
          Visitor::Several;
  }
}

static bool isOnStack(const Thread &Self, uint64_t Address) {
  return Address >= Self.StackBegin && Address < Self.StackEnd;
}

static const Origin *findObject(const Thread &Self, uint64_t Address) {
  const Objects &Memory = Self.Owner->Launch.Memory;
  return Self.Owner->isShared(Address)
             ? Memory.findShared(Address - Self.SharedBase)
             : Memory.findAddress(Address);
}

uint32_t runtime::spaceOfAddress(ThreadState *State, uint64_t Address) {
  Thread &Self = Thread::of(State);
  if (isOnStack(Self, Address))
    return LocalSpace;
  if (Self.Owner->isShared(Address))
    return SharedSpace;
  const Origin *Object = findObject(Self, Address);
  return Object ? Object->Reach->Space : GlobalSpace;
}

void runtime::checkAccess(ThreadState *State, const Site *At, uint64_t Address,
                          uint64_t Size, const Origin *From) {
  if (Size == 0)
    return;
  Thread &Self = Thread::of(State);
  Origin Stack;
  if (!From && isOnStack(Self, Address)) {
    static const Extent AnyLocal{"local memory", LocalSpace, UINT32_MAX};
    From = &(Stack = {Address, &AnyLocal});
  }
  if (!From && !(From = findObject(Self, Address)))
    Self.fail(At, formatv("out-of-bounds {0} at address {1:x}, where the {2} "
                          "address space has no object",
                          describe(*At, Size), Address, spaceName(At->Space)));

  const Extent &Reach = *From->Reach;
  uint64_t Offset = Address - From->Begin -
                    (Reach.Space == SharedSpace ? Self.SharedBase : 0);
  Access This{Self, *At, Reach, Address, Size, int64_t(Offset)};
  if (At->Space != GenericSpace && At->Space != Reach.Space) {
    // A cast into a window keeps only the low bits of an address.
    This.Offset = int32_t(Offset);
    This.fail("wrong address space: " + spaceName(At->Space) + " ",
              ", which is in " + spaceName(Reach.Space) + " memory");
  }

  int64_t Begin = Offset, End = Offset + Size;
  // A widened load may pass the end, inside an aligned unit that it needs.
  if ((Offset > Reach.Size || Size > Reach.Size - Offset) &&
      (!At->MayBeWidened || End <= 0 || Begin >= int64_t(Reach.Size)))
    This.fail("out-of-bounds ",
              formatv(", which may reach [{0}, {1})", -Reach.PointerOffset,
                      int64_t(Reach.Size - Reach.PointerOffset)));
  if (Address & (At->Alignment - 1))
    This.fail("misaligned ", ", which needs an address that is a multiple of " +
                                 Twine(At->Alignment));
  if (Reach.Space == ConstantSpace && At->Kind != Site::Load)
    This.fail("", ", which is in constant memory");

  if (!Reach.Bytes)
    return;
  if (At->MayBeWidened) {
    End = std::clamp<int64_t>(Begin + At->UsedEnd, 0, Reach.Size);
    Begin = std::max<int64_t>(Begin + At->UsedBegin, 0);
  }
  uint64_t Start = From->Begin - Reach.Bytes->Base;
  if (Reach.Bytes->Users && Reach.Identity)
    This.checkRestrict(Start + Begin, Start + End);
  if (Reach.Bytes->Visitors)
    This.checkRace(Start + Begin, Start + End);
  if (Reach.Bytes->Traffic)
    This.checkTraffic(Start + Begin, Start + End);
}
