//===- Streams.cpp - How one loop walks through memory --------------------===//

#include "Streams.h"
#include "cudaclang/Analysis/Synchronization.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace cudaclang;

/// A longer guard would cost more than a loop gains.
static constexpr unsigned MaxCheckedPairs = 16;
static constexpr int64_t MaxLag = 4;

std::pair<int64_t, int64_t> Stream::span() const {
  int64_t Begin = INT64_MAX, End = INT64_MIN;
  for (const Member &M : Members) {
    Begin = std::min(Begin, M.Offset);
    End = std::max(End, M.Offset + M.What.Size);
  }
  return {Begin, End};
}

void LoopStreams::add(const Access &One, Bounds &Limits) {
  const Indices &Algebra = Limits.algebra();
  auto Line =
      One.Where ? One.Where->Offset.Value.linearIn(Counter) : std::nullopt;
  Stream Alone;
  Alone.Members.push_back({One});
  Alone.Written = One.IsWrite;
  if (!Line || !Algebra.isFixed(Line->first) ||
      !Algebra.isFixed(Line->second) ||
      !Limits.establish(One.Where->Offset.Needs, Assumed)) {
    Streams.push_back(Alone);
    return;
  }

  auto [Stride, Start] = *Line;
  for (Stream &S : Streams) {
    if (S.Base != One.Where->Base || S.Stride != Stride)
      continue;
    Polynomial Lag, Offset = Start - S.Start;
    if (!Stride.asConstant())
      std::tie(Lag, Offset) = Offset.divide(Stride);
    if (!Lag.asConstant() || !Offset.asConstant() ||
        std::abs(Lag.constantTerm()) > MaxLag)
      continue;
    S.Members.push_back({One, Lag.constantTerm(), Offset.constantTerm()});
    S.Written |= One.IsWrite;
    return;
  }
  Alone.Base = One.Where->Base;
  Alone.Members[0].Offset = Start.constantTerm();
  Alone.Start = Start - Start.constantTerm();
  Alone.Stride = Stride;
  Streams.push_back(Alone);
}

bool LoopStreams::computeReach(Stream &S, Bounds &Limits) {
  if (S.Reach)
    return true;
  std::optional<Footprint> All;
  for (const Stream::Member &M : S.Members) {
    std::optional<Footprint> Own = M.What.reach(Limits, Assumed);
    if (!Own)
      return false;
    if (All)
      All->include(*Own, Limits.algebra(), Assumed);
    else
      All = Own;
  }
  S.Reach = All;
  return true;
}

Error LoopStreams::resolveConflicts(Bounds &Limits, BatchAAResults &AA) {
  for (auto [First, A] : enumerate(Streams)) {
    if (!A.Written)
      continue;
    // Accesses from different iterations must then not meet.
    if (auto [Begin, End] = A.span();
        !A.isStray() && !A.Stride.asConstant() &&
        !Assumed.require(Limits.algebra(),
                         A.Stride * A.Stride.leadingSign() - (End - Begin)))
      return createStringError("its iterations write overlapping bytes");

    for (auto [Second, B] : enumerate(Streams)) {
      if (B.Written && Second <= First)
        continue;
      if (all_of(A.Members, [&, &B = B](const Stream::Member &One) {
            return all_of(B.Members, [&](const Stream::Member &Other) {
              return areKnownApart(One.What, Other.What, AA);
            });
          }))
        continue;
      if (!computeReach(A, Limits) || (B.Written && !computeReach(B, Limits)))
        return createStringError(
            "it stores to addresses that cannot be bounded beforehand");
      if (computeReach(B, Limits))
        Compared.push_back({First, Second});
      else
        Watched.push_back({First, Second});
    }
  }
  if (Compared.size() + Watched.size() > MaxCheckedPairs)
    return createStringError("too many of its accesses might overlap");
  return Error::success();
}

Expected<LoopStreams> LoopStreams::analyze(Loop &L, Bounds &Limits,
                                           BatchAAResults &AA) {
  bool UsesUnknown = false, UsesPrivate = false;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      if (SyncKind Kind = classifySync(I); Kind != SyncKind::None)
        return createStringError("it contains " + describe(Kind));
      if (hasHiddenAccess(I) || (isa<IntrinsicInst>(I) && !I.willReturn()))
        return createStringError("it contains a call that accesses memory");
      if (isGlobalAccess(I))
        UsesUnknown |=
            memoryOf(getLoadStorePointerOperand(&I)) == Memory::Unknown;
      else
        UsesPrivate |= I.mayReadOrWriteMemory();
    }
  if (UsesUnknown && UsesPrivate)
    return createStringError("one of its pointers may lead to shared memory");
  if (!L.isLoopSimplifyForm() || L.getExitingBlock() != L.getLoopLatch())
    return createStringError("it can be left early");

  LoopStreams Result;
  Indices &Algebra = Limits.algebra();
  std::optional<Form> GoesOn = Algebra.continuation(L);
  Result.Counter = Algebra.counter(L);
  if (!GoesOn || !Limits.establish(GoesOn->Needs, Result.Assumed) ||
      !Result.Assumed.require(
          Algebra, -GoesOn->Value.linearIn(Result.Counter)->first - 1))
    return createStringError("its trip count is not known when it starts");
  Result.Continuation = GoesOn->Value;

  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (isGlobalAccess(I))
        Result.add(Access(I, Algebra), Limits);
  for (Stream &S : Result.Streams) {
    int64_t Least = 0;
    for (const Stream::Member &M : S.Members)
      Least = std::min(Least, M.Lag);
    for (Stream::Member &M : S.Members)
      M.Lag -= Least;
    S.Start = S.Start + S.Stride * Least;
  }
  if (Error E = Result.resolveConflicts(Limits, AA))
    return E;
  return Result;
}

void LoopStreams::emitChecks(GuardBuilder &Guard) const {
  Guard.require(Assumed);
  for (auto [First, Second] : Compared) {
    const Stream &A = Streams[First], &B = Streams[Second];
    Value *Apart = Guard.areDisjoint(*A.Reach, *B.Reach);
    auto HasLag = [](const Stream::Member &M) { return M.Lag != 0; };
    if (!A.isStray() && A.Base == B.Base && A.Stride == B.Stride &&
        none_of(concat<const Stream::Member>(A.Members, B.Members), HasLag)) {
      // Two columns of one matrix interleave without meeting.
      Polynomial Pitch = A.Stride * A.Stride.leadingSign();
      auto FitsAfter = [&](const Stream &Left, const Stream &Right) {
        Polynomial Gap = Right.Start - Left.Start;
        Value *After =
            Guard.isNonNegative(Gap + Right.span().first - Left.span().second);
        return Guard.both(After,
                          Guard.isNonNegative(Pitch - Gap + Left.span().first -
                                              Right.span().second));
      };
      Apart = Guard.either(Apart, FitsAfter(A, B));
      Apart = Guard.either(Apart, FitsAfter(B, A));
    }
    Guard.require(Apart);
  }
}

SmallVector<const Stream *> LoopStreams::watchedBy(unsigned Stray) const {
  SmallVector<const Stream *> Result;
  for (auto [Written, Load] : Watched)
    if (Load == Stray)
      Result.push_back(&Streams[Written]);
  return Result;
}

Overlap LoopStreams::relate(StreamPosition Store, StreamPosition Other) const {
  if (Store.Stream != Other.Stream)
    return is_contained(Watched, Pair(Store.Stream, Other.Stream))
               ? Overlap::Checkable
               : Overlap::None;
  const Stream &S = Streams[Store.Stream];
  if (S.isStray())
    return Overlap::Possible;
  const Stream::Member &A = S.Members[Store.Member],
                       &B = S.Members[Other.Member];
  int64_t Steps = (B.Lag + Other.Iteration) - (A.Lag + Store.Iteration);
  std::optional<int64_t> Stride = S.Stride.asConstant();
  if (!Stride && Steps != 0)
    return Overlap::None;
  int64_t Distance = B.Offset - A.Offset + Steps * Stride.value_or(0);
  if (Distance >= A.What.Size || -Distance >= B.What.Size)
    return Overlap::None;
  return Distance == 0 && A.What.Size == B.What.Size ? Overlap::Exact
                                                     : Overlap::Possible;
}
