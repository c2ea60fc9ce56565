//===- Batch.cpp - Run a loop's iterations in batches ---------------------===//

#include "Batch.h"
#include "Alignment.h"
#include "Streams.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "cudaclang/Transforms/FastPaths/GuardMarker.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include <numeric>

using namespace llvm;
using namespace cudaclang;

namespace {

/// Which streams are read and written as vectors.
struct VectorPlan {
  /// Peeling aligns this stream, and with it all that have an anchor.
  std::optional<unsigned> Lead;
  /// For each stream, the offset in it that is aligned when a batch starts.
  SmallVector<std::optional<int64_t>> Anchors;
  /// What has to be aligned for no peeling to be needed, if that can happen.
  std::optional<Pitches> Unpeeled;
  bool MayPeel = false;
};

/// The loop's state between stages, at the end of an unterminated block.
struct Cursor {
  BasicBlock *Block;
  /// The values of the header's phis, then the number of iterations done.
  SmallVector<Value *> State;
};

class Batcher : RegionMemory {
public:
  Batcher(Loop &L, const LoopStreams &Walk, const Indices &Algebra,
          const LanePatterns &Lanes, const BatchBudget &Budget)
      : L(L), Walk(Walk), Algebra(Algebra), Lanes(Lanes), Budget(Budget),
        Builder(L.getHeader()->getContext()), Guard(Builder, Algebra) {}

  /// Returns whether it used vectors.
  bool run(ArrayRef<unsigned> Depths, BatchForecast *Forecast);

private:
  Overlap relate(const StoreInst &Store, const Instruction &Other) override {
    return Walk.relate(Positions.at(&Store), Positions.at(&Other));
  }
  Value *emitCheck(IRBuilderBase &At, LoadInst &Load) override;

  LanePattern pattern(const Stream &S) const {
    return Lanes.lookup(S.Members[0].What.Inst);
  }
  BasicBlock *newBlock(const Twine &Name) {
    BasicBlock *Header = L.getHeader();
    return BasicBlock::Create(Header->getContext(), Name, Header->getParent(),
                              Header);
  }
  bool peels() const {
    return Vectors.MayPeel && (!Vectors.Unpeeled || !Vectors.Unpeeled->empty());
  }
  Polynomial marginAfter(int64_t Trips) const;
  Value *emitMayVectorize(GuardBuilder &In, IRBuilderBase &At) const;
  void forecast(BatchForecast &Into) const;
  void planVectors();
  Cursor emitEntry(unsigned Shallowest, BasicBlock *Original);
  Value *hasRoom(Value *Done, int64_t Iterations);
  Value *streamAt(unsigned Index, Value *Done);
  void prefetch(unsigned Depth, Value *Done);
  Cursor emitStage(const Cursor &From, unsigned Depth);
  void placeAccesses(ValueToValueMapTy &Map, unsigned Iteration,
                     MutableArrayRef<SmallVector<Value *>> Rows);

  Loop &L;
  const LoopStreams &Walk;
  const Indices &Algebra;
  const LanePatterns &Lanes;
  const BatchBudget &Budget;
  IRBuilder<> Builder;
  GuardBuilder Guard;
  VectorPlan Vectors;
  /// What the anchors are aligned to in the stage being emitted.
  int64_t Aligned = 1;

  /// Computed before the loop.
  Value *Room = nullptr, *Pace = nullptr;
  SmallVector<Value *> Starts, Strides;
  DenseMap<const Stream *, std::pair<Value *, Value *>> Reaches;
  DenseMap<const Instruction *, StreamPosition> Positions;
};

} // namespace

MDNode *cudaclang::unrolledLoopID(LLVMContext &Context, unsigned Count) {
  SmallVector<Metadata *, 2> Request{
      MDString::get(Context, Count > 1 ? "llvm.loop.unroll.count"
                                       : "llvm.loop.unroll.disable")};
  if (Count > 1)
    Request.push_back(ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(Context), Count)));
  return makePostTransformationMetadata(Context, nullptr, {},
                                        MDNode::get(Context, Request));
}

void Batcher::planVectors() {
  Vectors.Anchors.resize(Walk.Streams.size());
  if (!Budget.Peels)
    return;
  // Where neighbouring threads slide over the same elements, peeling would
  // only pull them apart.
  auto IsDense = [&](const Stream &S) {
    std::optional<int64_t> Stride = S.Stride.asConstant();
    return !S.isStray() && Stride && *Stride != 0 &&
           std::abs(*Stride) <= 2 * VectorBytes &&
           pattern(S) != LanePattern::Adjacent &&
           S.Members[0].What.Size < VectorBytes &&
           S.Members[0].What.Size * int64_t(S.Members.size()) >=
               std::abs(*Stride);
  };
  auto Merit = [&](const Stream &S) {
    return std::tuple(pattern(S) == LanePattern::Apart,
                      -std::abs(S.Stride.constantTerm()), S.Written);
  };
  for (auto [Index, S] : enumerate(Walk.Streams))
    if (IsDense(S) &&
        (!Vectors.Lead || Merit(S) > Merit(Walk.Streams[*Vectors.Lead])))
      Vectors.Lead = Index;
  if (!Vectors.Lead)
    return;

  const Stream &Lead = Walk.Streams[*Vectors.Lead];
  int64_t Stride = Lead.Stride.constantTerm();
  const auto *First = find_if(Lead.Members, [&](const Stream::Member &M) {
    return M.What.IsWrite == Lead.Written;
  });
  int64_t Anchor = First->Offset + std::max<int64_t>(-Stride, 0);
  if (Anchor % VectorBytes == 0)
    Vectors.Unpeeled = pitchesOf(Lead.Start, Algebra);
  // Peeling puts threads out of step, and with them the lines that they share.
  // Rows that the threads along y use again are in the cache, where odd pitches
  // are fast.
  bool IsReused = any_of(instructions(*L.getHeader()->getParent()),
                         [](const Instruction &I) {
                           std::optional<Coordinate> C = matchCoordinate(&I);
                           return C && C->isIndex() && C->Axis > 0;
                         });
  Vectors.MayPeel = (pattern(Lead) == LanePattern::Apart && !IsReused) ||
                    Algebra.availability(Lead.Start) != Availability::Nowhere;
  if (!Vectors.MayPeel && !Vectors.Unpeeled) {
    Vectors.Lead.reset();
    return;
  }
  for (auto [Index, S] : enumerate(Walk.Streams)) {
    if (!IsDense(S) || S.Stride.constantTerm() % Stride != 0)
      continue;
    int64_t Ratio = S.Stride.constantTerm() / Stride;
    std::optional<Pitches> Apart =
        pitchesOf(S.Start - Lead.Start * Ratio, Algebra);
    if (Apart && Apart->empty())
      Vectors.Anchors[Index] = Anchor * Ratio;
  }
}

/// Whether at least \p Iterations remain after \p Done, of which one does.
Value *Batcher::hasRoom(Value *Done, int64_t Iterations) {
  Value *Last = Builder.CreateNSWAdd(Done, Builder.getInt64(Iterations - 2));
  return Builder.CreateICmpSLE(Builder.CreateMul(Last, Pace), Room);
}

Value *Batcher::streamAt(unsigned Index, Value *Done) {
  return Builder.CreatePtrAdd(Starts[Index],
                              Builder.CreateMul(Done, Strides[Index]));
}

/// Not negative if the loop has at least \p Trips iterations.
Polynomial Batcher::marginAfter(int64_t Trips) const {
  auto [Slope, Rest] = *Walk.Continuation.linearIn(Walk.Counter);
  return Rest + Slope * (Trips - 2);
}

/// Whether the rows are aligned as they are, or long enough to be worth
/// peeling.
Value *Batcher::emitMayVectorize(GuardBuilder &In, IRBuilderBase &At) const {
  Value *Even = At.getInt1(Vectors.Unpeeled.has_value());
  for (const Polynomial &Pitch : Vectors.Unpeeled.value_or(Pitches()))
    Even = In.both(In.isAligned(nullptr, Pitch, VectorBytes), Even);
  if (!peels())
    return Even;
  Value *Busy = emitIsBusy(At);
  Value *Long = In.both(Busy, In.isNonNegative(marginAfter(MinTripsToPeel)));
  Long = In.either(Long, In.isNonNegative(marginAfter(LongTrips)));
  return In.either(Long, Even);
}

void Batcher::forecast(BatchForecast &Into) const {
  LaunchGuardBuilder Launch(Into.Builder, Algebra);
  bool Known = Algebra.availability(marginAfter(0)) != Availability::Nowhere;
  Value *Likely = emitIsBusy(Into.Builder);
  if (Known || !Walk.Continuation.linearIn(Walk.Counter)->first.asConstant()) {
    // Threads that take turns start within one stride of each other.
    auto Lasts = [&](int64_t Trips) {
      return Launch.isNonNegative(marginAfter(Trips).filter([&](const Term &T) {
        return Algebra.availability(Polynomial(T)) != Availability::Nowhere;
      }));
    };
    bool GathersRows = Vectors.Lead && pattern(Walk.Streams[*Vectors.Lead]) ==
                                           LanePattern::Apart;
    Likely =
        Launch.both(Likely, Lasts(tripsToRepayBatching(Walk, GathersRows)));
    Likely = Launch.either(Likely, Lasts(Known ? LongTrips : LongTrips / 4));
    if (Vectors.Lead && Known)
      Likely = Launch.both(Likely, emitMayVectorize(Launch, Into.Builder));
  }
  Into.Likely = Into.Likely ? Launch.either(Into.Likely, Likely) : Likely;
}

/// Emits the checks, which lead to \p Original if they fail.
Cursor Batcher::emitEntry(unsigned Shallowest, BasicBlock *Original) {
  auto ContinueIf = [&](Value *Condition, const Twine &Name) {
    BasicBlock *Next = newBlock(Name);
    BranchInst *Branch = Builder.CreateCondBr(Condition, Next, Original);
    Builder.SetInsertPoint(Next);
    return Branch;
  };
  // A short loop should pay for one comparison and no more.
  auto [Slope, Rest] = *Walk.Continuation.linearIn(Walk.Counter);
  Room = Builder.CreateFreeze(Guard.evaluate(Rest));
  Pace = Guard.evaluate(-Slope);
  if (!isa<Constant>(Pace))
    Pace = Builder.CreateFreeze(Pace);
  Value *Zero = Builder.getInt64(0);
  ContinueIf(hasRoom(Zero, Shallowest), "batch.check");

  Walk.emitChecks(Guard);
  for (auto [Index, S] : enumerate(Walk.Streams)) {
    for (const Stream *Written : Walk.watchedBy(Index))
      Reaches[Written] = Guard.evaluate(*Written->Reach);
    Starts.push_back(
        S.isStray()
            ? nullptr
            : Builder.CreatePtrAdd(S.Base, Guard.evaluateWrapping(S.Start)));
    Strides.push_back(Guard.evaluateWrapping(S.Stride));
  }

  if (Vectors.Lead) {
    const Stream &Lead = Walk.Streams[*Vectors.Lead];
    bool Alone = count(Vectors.Anchors, std::nullopt) + 1 ==
                 ptrdiff_t(Walk.Streams.size());
    for (auto [S, Anchor] : zip(Walk.Streams, Vectors.Anchors))
      if (Anchor && !(Alone && peels()))
        Guard.require(Guard.isAligned(S.Base, 0, VectorBytes));
    // Stepping has to be able to reach alignment.
    if (peels())
      Guard.require(Guard.isAligned(
          Lead.Base, Lead.Start + *Vectors.Anchors[*Vectors.Lead],
          std::gcd(Lead.Stride.constantTerm(), VectorBytes)));
    Guard.require(emitMayVectorize(Guard, Builder));
  }
  BranchInst *Verdict = ContinueIf(Guard.passed(), "batch.entry");
  if (Walk.checksOverlap())
    markAsGuard(*Verdict);
  return {Builder.GetInsertBlock(), {}};
}

Value *Batcher::emitCheck(IRBuilderBase &At, LoadInst &Load) {
  StreamPosition Position = Positions.at(&Load);
  int64_t Size =
      Walk.Streams[Position.Stream].Members[Position.Member].What.Size;
  Value *Address = At.CreatePtrToInt(Load.getPointerOperand(), At.getInt64Ty());
  Value *Hit = At.getFalse();
  for (const Stream *Written : Walk.watchedBy(Position.Stream)) {
    auto [Begin, End] = Reaches.at(Written);
    Begin = At.CreateSub(Begin, At.getInt64(Size - 1));
    Value *Into = At.CreateSub(Address, Begin);
    Hit = At.CreateOr(At.CreateICmpULT(Into, At.CreateSub(End, Begin)), Hit);
  }
  return Hit;
}

/// LLVM selects the instruction only for sm_90 and later.
static bool canPrefetch(const Function &F) {
  StringRef Arch = F.getFnAttribute("target-cpu").getValueAsString();
  unsigned Number;
  return Arch.consume_front("sm_") && !Arch.consumeInteger(10, Number) &&
         Number >= 90;
}

/// Asks for the lines of a later batch, which costs no register.
void Batcher::prefetch(unsigned Depth, Value *Done) {
  constexpr int64_t LineBytes = 128, WarpSize = 32;
  int64_t Ahead = Budget.PrefetchedBatches * Depth;
  Value *Target = Builder.CreateSelect(
      hasRoom(Done, Ahead + Depth),
      Builder.CreateAdd(Done, Builder.getInt64(Ahead)), Done);
  for (auto [Index, S] : enumerate(Walk.Streams)) {
    const Stream::Member &First = S.Members[0];
    if (S.isStray() || S.Stride.isZero() || First.What.IsWrite ||
        pattern(S) == LanePattern::Same ||
        memoryOf(pointerUse(*First.What.Inst)) != Memory::Global)
      continue;
    // Along a row, one request a line. Down a column, the threads of a warp
    // share their lines, so each asks for another row.
    std::optional<int64_t> Stride = S.Stride.asConstant();
    Value *Own = Target;
    int64_t Span = WarpSize;
    if (Stride && std::abs(*Stride) < LineBytes) {
      Span = LineBytes / std::abs(*Stride);
    } else if (pattern(S) == LanePattern::Adjacent) {
      Value *Lane =
          Builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, {});
      Lane = Builder.CreateAnd(Lane, Depth - 1);
      Own = Builder.CreateAdd(Own, Builder.CreateZExt(Lane, Own->getType()));
    } else {
      continue;
    }
    for (int64_t Step = 0; Step < Depth; Step += Span) {
      Value *Line = Builder.CreatePtrAdd(
          streamAt(Index, Builder.CreateAdd(Own, Builder.getInt64(Step))),
          Builder.getInt64(First.Offset));
      Builder.CreateIntrinsic(
          Intrinsic::nvvm_prefetch_global_L2,
          Builder.CreateAddrSpaceCast(Line, Builder.getPtrTy(GlobalSpace)));
    }
  }
}

/// Points one iteration's accesses at their streams. \p Rows holds each
/// stream's pointer for the iterations that have needed one.
void Batcher::placeAccesses(ValueToValueMapTy &Map, unsigned Iteration,
                            MutableArrayRef<SmallVector<Value *>> Rows) {
  for (auto [Index, S] : enumerate(Walk.Streams))
    for (auto [Member, M] : enumerate(S.Members)) {
      auto &Copy = *cast<Instruction>(Map[M.What.Inst]);
      Positions[&Copy] = {unsigned(Index), unsigned(Member), Iteration};
      if (S.isStray())
        continue;
      size_t Row = Iteration + M.Lag;
      int64_t Offset = M.Offset;
      if (std::optional<int64_t> Stride = S.Stride.asConstant())
        Offset += std::exchange(Row, 0) * *Stride;
      while (Rows[Index].size() <= Row)
        Rows[Index].push_back(
            Builder.CreatePtrAdd(Rows[Index].back(), Strides[Index]));
      Use &Pointer = pointerUse(Copy);
      Pointer = Builder.CreateAddrSpaceCast(
          Builder.CreatePtrAdd(Rows[Index][Row], Builder.getInt64(Offset)),
          Pointer->getType());
      if (std::optional<int64_t> Anchor = Vectors.Anchors[Index])
        raiseAlignment(Copy, Offset - *Anchor, Align(Aligned));
    }
}

/// Emits a loop over batches of \p Depth iterations. One of depth 1 peels.
Cursor Batcher::emitStage(const Cursor &From, unsigned Depth) {
  BasicBlock *Head = newBlock("batch.head"), *First = newBlock("batch"),
             *Leave = newBlock("batch.done");
  Builder.SetInsertPoint(From.Block);
  Builder.CreateBr(Head);
  Builder.SetInsertPoint(Head);
  SmallVector<Value *> Phis;
  for (Value *Initial : From.State) {
    PHINode *Phi = Builder.CreatePHI(Initial->getType(), 2);
    Phi->addIncoming(Initial, From.Block);
    Phis.push_back(Phi);
  }
  Value *Done = Phis.back(), *Enter;
  if (Depth == 1) {
    Value *Anchor =
        Builder.CreatePtrAdd(streamAt(*Vectors.Lead, Done),
                             Builder.getInt64(*Vectors.Anchors[*Vectors.Lead]));
    Enter = Builder.CreateIsNotNull(Builder.CreateAnd(
        Builder.CreatePtrToInt(Anchor, Builder.getInt64Ty()), VectorBytes - 1));
  } else {
    Enter = hasRoom(Done, Depth);
  }
  Builder.CreateCondBr(Enter, First, Leave);

  Builder.SetInsertPoint(First);
  // If strength reduction saw how the rows of a run-time stride advance, it
  // would
  // keep a pointer to each of them in registers.
  Value *Hidden = Builder.CreateIntrinsic(Intrinsic::nvvm_move_i64, Done);
  SmallVector<SmallVector<Value *>> Rows(Walk.Streams.size());
  for (auto [Index, S] : enumerate(Walk.Streams))
    if (!S.isStray())
      Rows[Index].push_back(
          streamAt(Index, S.Stride.asConstant() ? Done : Hidden));
  if (Budget.PrefetchedBatches && Depth >= MinDepthToPrefetch &&
      canPrefetch(*Head->getParent()))
    prefetch(Depth, Done);
  Value *Next = Builder.CreateNSWAdd(Done, Builder.getInt64(Depth));
  BranchInst *Latch = Builder.CreateBr(Head);
  Builder.SetInsertPoint(Latch);

  SmallVector<MDNode *> Declared;
  identifyNoAliasScopesToClone(L.getBlocks(), Declared);
  SmallVector<BasicBlock *> Region;
  SmallVector<Value *> State = Phis;
  for (unsigned Iteration = 0; Iteration < Depth; ++Iteration) {
    ValueToValueMapTy Map;
    SmallVector<BasicBlock *> Copies;
    for (BasicBlock *Block : L.blocks()) {
      BasicBlock *Copy = CloneBasicBlock(Block, Map, "", Head->getParent());
      Copy->moveBefore(Leave);
      Map[Block] = Copies.emplace_back(Copy);
    }
    for (auto [Phi, Current] : zip(L.getHeader()->phis(), State)) {
      cast<Instruction>(Map[&Phi])->eraseFromParent();
      Map[&Phi] = Current;
    }
    remapInstructionsInBlocks(Copies, Map);
    cloneAndAdaptNoAliasScopes(Declared, Copies, Head->getContext(), "batch");
    placeAccesses(Map, Iteration, Rows);
    append_range(Region, Copies);

    auto Mapped = [&](PHINode &Phi) {
      Value *V = Phi.getIncomingValueForBlock(L.getLoopLatch());
      Value *Copy = Map.lookup(V);
      return Copy ? Copy : V;
    };
    for (auto [Phi, Current] : zip(L.getHeader()->phis(), State))
      Current = Mapped(Phi);
    Latch->setSuccessor(0, Copies.front());
    Latch = cast<BranchInst>(Copies.back()->getTerminator());
    if (Iteration + 1 < Depth) {
      // There is room for the whole batch, so only its last test can fail.
      Latch->eraseFromParent();
      Latch = BranchInst::Create(Head, Copies.back());
      continue;
    }
    Latch->replaceSuccessorWith(Copies.front(), Head);
    Latch->setMetadata(LLVMContext::MD_loop,
                       unrolledLoopID(Head->getContext(), 1));
    for (PHINode &Phi : L.getExitBlock()->phis())
      Phi.addIncoming(Mapped(Phi), Copies.back());
  }
  State.back() = Next;
  for (auto [Phi, Current] : zip(Phis, State))
    cast<PHINode>(Phi)->addIncoming(Current, Region.back());

  // Peeling must not hand over early: the stages after it count on alignment.
  Fallback = Leave;
  if (Depth > 1)
    scheduleRegion(Region, *this);
  Positions.clear();
  return {Leave, Phis};
}

bool Batcher::run(ArrayRef<unsigned> Depths, BatchForecast *Forecast) {
  planVectors();
  if (Forecast)
    forecast(*Forecast);
  BasicBlock *Preheader = L.getLoopPreheader(), *Header = L.getHeader();
  BasicBlock *Original = newBlock("batch.rest");
  Preheader->getTerminator()->eraseFromParent();
  Builder.SetInsertPoint(Preheader);
  Cursor At = emitEntry(Depths.back(), Original);
  for (PHINode &Phi : Header->phis())
    At.State.push_back(Phi.getIncomingValueForBlock(Preheader));
  At.State.push_back(Builder.getInt64(0));

  if (peels())
    At = emitStage(At, 1);
  Aligned = VectorBytes;
  for (unsigned Depth : Depths) {
    if (Vectors.Lead)
      Aligned = std::gcd(
          Aligned, Depth * Walk.Streams[*Vectors.Lead].Stride.constantTerm());
    At = emitStage(At, Depth);
  }

  BranchInst::Create(Original, At.Block);
  Builder.SetInsertPoint(Original);
  for (auto [Phi, Reached] : zip(Header->phis(), At.State)) {
    int Edge = Phi.getBasicBlockIndex(Preheader);
    PHINode *Resumed = Builder.CreatePHI(Phi.getType(), 3);
    for (BasicBlock *From : predecessors(Original))
      Resumed->addIncoming(
          From == At.Block ? Reached : Phi.getIncomingValue(Edge), From);
    Phi.setIncomingValue(Edge, Resumed);
    Phi.setIncomingBlock(Edge, Original);
  }
  Builder.CreateBr(Header);
  // It has only leftovers to do, unless the checks can fail.
  bool IsFallback =
      Budget.UnrollsRest && (Vectors.Lead || Walk.checksOverlap());
  L.getLoopLatch()->getTerminator()->setMetadata(
      LLVMContext::MD_loop,
      unrolledLoopID(Header->getContext(), IsFallback ? 4 : 1));
  return Vectors.Lead.has_value();
}

/// Whether someone has said how far \p L is to be unrolled.
static bool isTuned(const Loop &L) {
  return hasUnrollTransformation(&L) == TM_SuppressedByUser ||
         getOptionalIntLoopAttribute(&L, "llvm.loop.unroll.count");
}

static bool batchLoop(Loop &L, const Body &Fast, const LanePatterns &Lanes,
                      const BatchBudget &Budget, const Explainer &Explain,
                      BatchForecast *Forecast) {
  DebugLoc Line = L.getStartLoc();
  auto Decline = [&](const Twine &Reason) {
    Explain.declined("NotBatched", Line, "loop not batched: " + Reason);
    return false;
  };
  if (isTuned(L))
    return Decline("it has an unroll pragma of its own");

  Indices Algebra(Fast.function(), Fast.get<LoopAnalysis>(),
                  Fast.get<DominatorTreeAnalysis>(), &L);
  Bounds Limits(Algebra);
  BatchAAResults AA(Fast.get<AAManager>());
  Expected<LoopStreams> Walk = LoopStreams::analyze(L, Limits, AA);
  if (!Walk)
    return Decline(toString(Walk.takeError()));
  SmallVector<unsigned> Depths = batchDepths(L, *Walk, Algebra, Lanes, Budget);
  if (Depths.empty())
    return Decline("it would not pay");

  bool Vectors =
      Batcher(L, *Walk, Algebra, Lanes, Budget).run(Depths, Forecast);
  Explain.done("Batched", Line,
               "loop runs " + Twine(Depths.front()) +
                   " iterations at a time with their loads first" +
                   (Vectors ? ", 16 bytes wide where aligned" : "") +
                   (Walk->checksOverlap()
                        ? ", once each thread has checked that it reads "
                          "nothing that it writes"
                        : ""));
  return true;
}

unsigned cudaclang::batchLoops(const Body &Fast, const BatchBudget &Budget,
                               const Explainer &Explain,
                               BatchForecast *Forecast) {
  Fast.prepareLoops();
  ReversePostOrderTraversal<Function *> Order(&Fast.function());
  if (containsIrreducibleCFG<BasicBlock *>(Order, Fast.get<LoopAnalysis>()))
    return 0;
  SmallVector<BasicBlock *> Headers;
  for (Loop *L : Fast.get<LoopAnalysis>().getLoopsInPreorder())
    if (L->isInnermost() && loadsFromGlobal(*L))
      Headers.push_back(L->getHeader());
  if (Headers.empty())
    return 0;
  if (Headers.size() > MaxBatchedLoops) {
    Explain.declined("NotBatched", {}, "loops not batched: there are too many");
    return 0;
  }

  LanePatterns Lanes = findLanePatterns(Fast);
  unsigned Batched = 0;
  for (BasicBlock *Header : Headers) {
    // Recomputed each time, which also lists each loop's blocks in order.
    Fast.prepareLoops();
    Fast.changed();
    Batched += batchLoop(*Fast.get<LoopAnalysis>().getLoopFor(Header), Fast,
                         Lanes, Budget, Explain, Forecast);
    Fast.changed();
  }
  return Batched;
}
