//===- Stage.cpp - Fetch a block's operands through shared memory ---------===//

#include "Stage.h"
#include "../FastPaths/Alignment.h"
#include "../FastPaths/Batch.h"
#include "Frame.h"
#include "cudaclang/Analysis/Kernel/ThreadDependence.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace cudaclang;
using runtime::Mapping;

static constexpr unsigned ChunkDepth = 16, Unrolling = 8;
/// Bytes of one iteration's operands, which keeps shared memory under 20 KiB.
static constexpr int64_t MaxOperandBytes = 16;

namespace {

/// A load of Base + Origin + index * Pitch + iteration * Stride.
struct Operand {
  LoadInst *Load;
  unsigned Axis;
  Value *Base;
  Polynomial Origin, Pitch, Stride;
};

class Stager {
public:
  explicit Stager(const Body &Kernel)
      : Kernel(Kernel), F(Kernel.function()),
        Algebra(F, Kernel.get<LoopAnalysis>(),
                Kernel.get<DominatorTreeAnalysis>()),
        Limits(Algebra), Builder(F.getContext()) {}

  bool analyze();
  Value *emitGuard(HostGuard &Guard);
  void rewrite(const Mapping &Shape);

private:
  /// One element that this thread fetches in every chunk.
  struct Share {
    const Operand *Of;
    Value *Row, *Stride, *Step, *Slot;
  };

  bool addOperand(LoadInst &Load, unsigned Axis);
  void divideWork(const Operand &Op, const Mapping &Shape, GuardBuilder &Values,
                  PHINode &Step, SmallVectorImpl<Share> &Shares);
  SmallVector<Value *> fetch(ArrayRef<Share> Shares, Value *Done, Value *Trips);

  const Body &Kernel;
  Function &F;
  Indices Algebra;
  Bounds Limits;
  IRBuilder<> Builder;
  Loop *L = nullptr;
  Polynomial Trips;
  Conditions Assumed;
  SmallVector<Operand, 0> Operands;
};

} // namespace

bool Stager::addOperand(LoadInst &Load, unsigned Axis) {
  Access Read(Load, Algebra);
  if (!Read.Where || !Load.hasMetadata(LLVMContext::MD_invariant_load) ||
      !isPowerOf2_64(Read.Size) || Load.getAlign() < Read.Size ||
      !Kernel.get<DominatorTreeAnalysis>().dominates(Load.getParent(),
                                                     L->getLoopLatch()) ||
      !Limits.establish(Read.Where->Offset.Needs, Assumed))
    return false;
  auto Along = Read.Where->Offset.Value.linearIn(Algebra.counter(*L));
  auto Across = Along ? Along->second.linearIn(Indices::coordinate(
                            {Coordinate::GlobalIndex, Axis}))
                      : std::nullopt;
  Symbol Plane = Indices::coordinate({Coordinate::GlobalIndex, 2});
  if (!Across || !Algebra.isFixed(Along->first) ||
      !Algebra.isFixed(Across->first) || Across->second.mentions([&](Symbol S) {
        return !Algebra.info(S).Fixed && S != Plane;
      }))
    return false;
  Operands.push_back({&Load, Axis, Read.Where->Base, Across->second,
                      Across->first, Along->first});
  return true;
}

bool Stager::analyze() {
  LoopInfo &Loops = Kernel.get<LoopAnalysis>();
  if (Loops.getLoopsInPreorder().size() != 1)
    return false;
  L = *Loops.begin();
  std::optional<ThreadDependence> Dependence =
      ThreadDependence::compute(F, Kernel.get<DominatorTreeAnalysis>(),
                                Kernel.get<PostDominatorTreeAnalysis>(), 0b11);
  std::optional<Form> GoesOn = Algebra.continuation(*L);
  if (!Dependence || Dependence->regionOf(L->getHeader()) || !GoesOn ||
      !L->isLoopSimplifyForm() || L->getExitingBlock() != L->getLoopLatch() ||
      !Limits.establish(GoesOn->Needs, Assumed))
    return false;
  Trips = GoesOn->Value + Polynomial::of(Algebra.counter(*L)) + 2;
  if (!Algebra.isFixed(Trips) ||
      Algebra.availability(Trips) != Availability::Host ||
      !Assumed.require(Algebra, -Trips + (INT32_MAX - 2 * ChunkDepth)))
    return false;

  // A thread that shadows another's tile may read it while it changes, so no
  // address may depend on what was loaded.
  for (Instruction &I : instructions(F))
    if (isGlobalAccess(I))
      if (Access One(I, Algebra);
          !One.Where || One.Where->Offset.Value.mentions([&](Symbol S) {
            return !Algebra.info(S).Fixed && Algebra.info(S).Source;
          }))
        return false;

  int64_t Bytes = 0;
  AxisSet Staged = 0;
  for (BasicBlock *Block : L->blocks())
    for (Instruction &I : *Block) {
      if (I.mayWriteToMemory() && !isa<CallBase>(I))
        return false;
      AxisSet Axes = Dependence->axesOf(&I);
      if (!isGlobalAccess(I) || Axes == 0)
        continue;
      if (Axes == 0b11 || !addOperand(cast<LoadInst>(I), Axes == 0b10))
        return false;
      Staged |= Axes;
      Bytes += F.getDataLayout().getTypeStoreSize(I.getType());
    }
  return Staged == 0b11 && Bytes <= MaxOperandBytes &&
         isAvailableOnHost(Assumed, Algebra);
}

Value *Stager::emitGuard(HostGuard &Guard) {
  HostGuard::Reader Host(Guard, Algebra);
  Host.require(Assumed);
  return Host.passed();
}

/// Shares out one chunk of \p Op among the block, and makes the loop read it
/// from shared memory in its iteration \p Step of the chunk.
void Stager::divideWork(const Operand &Op, const Mapping &Shape,
                        GuardBuilder &Values, PHINode &Step,
                        SmallVectorImpl<Share> &Shares) {
  Type *Element = Op.Load->getType();
  int64_t Size = F.getDataLayout().getTypeStoreSize(Element);
  unsigned Width = Shape.Block[Op.Axis] * Shape.Tile[Op.Axis];
  unsigned Threads = Shape.Block[0] * Shape.Block[1];
  // The padding spreads a column over the banks and keeps rows aligned.
  unsigned Padded = Width + VectorBytes / Size;
  auto *Type = ArrayType::get(Element, ChunkDepth * Padded);
  auto *Buffer = new GlobalVariable(*F.getParent(), Type, false,
                                    GlobalValue::InternalLinkage,
                                    UndefValue::get(Type), "staged", nullptr,
                                    GlobalValue::NotThreadLocal, SharedSpace);
  Buffer->setAlignment(Align(VectorBytes));
  auto Slot = [&](Value *Iteration, Value *Index) {
    Value *Row = Builder.CreateInBoundsGEP(ArrayType::get(Element, Padded),
                                           Buffer, Iteration);
    return Builder.CreateInBoundsGEP(Element, Row, Index);
  };

  Frame Thread(Builder, Shape);
  Value *First = Builder.CreateMul(Thread.firstTile(Op.Axis),
                                   Builder.getInt32(Shape.Tile[Op.Axis]));
  Value *Last = Builder.CreateSub(
      Thread.field(offsetof(runtime::Layout, Core.End), Op.Axis),
      Builder.getInt32(1));
  Value *Own =
      Builder.CreateMul(readCoordinate(Builder, {Coordinate::ThreadIndex, 1}),
                        Builder.getInt32(Shape.Block[0]));
  Own = Builder.CreateAdd(
      Own, readCoordinate(Builder, {Coordinate::ThreadIndex, 0}));
  Builder.CreateAssumption(
      Builder.CreateICmpULT(Own, Builder.getInt32(Threads)));
  Value *Origin = Builder.CreatePtrAdd(Values.read(Op.Base),
                                       Values.evaluateWrapping(Op.Origin));
  Origin =
      Builder.CreateAddrSpaceCast(Origin, Op.Load->getPointerOperandType());
  Value *Pitch = Values.evaluateWrapping(Op.Pitch);
  Value *Stride = Values.evaluateWrapping(Op.Stride);

  // Neighbouring threads fetch along the direction that is contiguous.
  bool AlongLoop = Op.Stride.asConstant() &&
                   std::abs(Op.Stride.constantTerm()) <= VectorBytes;
  unsigned Run = AlongLoop ? ChunkDepth : Width;
  Value *Minor = Builder.CreateURem(Own, Builder.getInt32(Run));
  Value *Major = Builder.CreateUDiv(Own, Builder.getInt32(Run));
  for (unsigned Part = 0; Part < ChunkDepth * Width; Part += Threads) {
    Value *Later = Builder.CreateNUWAdd(Major, Builder.getInt32(Part / Run));
    auto [Iteration, Index] =
        AlongLoop ? std::pair(Minor, Later) : std::pair(Later, Minor);
    Value *Point = Builder.CreateBinaryIntrinsic(
        Intrinsic::smin, Builder.CreateAdd(First, Index), Last);
    Value *Row = Builder.CreatePtrAdd(
        Origin,
        Builder.CreateMul(Builder.CreateSExt(Point, Pitch->getType()), Pitch));
    Shares.push_back({&Op, Row, Stride, Iteration, Slot(Iteration, Index)});
  }

  Value *Index = Builder.CreateSub(
      readCoordinate(Builder, {Coordinate::GlobalIndex, Op.Axis}), First);
  IRBuilderBase::InsertPointGuard Restore(Builder);
  Builder.SetInsertPoint(Op.Load);
  Op.Load->replaceAllUsesWith(
      Builder.CreateAlignedLoad(Element, Slot(&Step, Index), Align(Size)));
}

SmallVector<Value *> Stager::fetch(ArrayRef<Share> Shares, Value *Done,
                                   Value *Trips) {
  Value *Last = Builder.CreateSub(Trips, Builder.getInt32(1));
  SmallVector<Value *> Fetched;
  for (const Share &S : Shares) {
    Value *Iteration = Builder.CreateBinaryIntrinsic(
        Intrinsic::smin, Builder.CreateNSWAdd(Done, S.Step), Last);
    Value *Offset = Builder.CreateMul(
        Builder.CreateSExt(Iteration, S.Stride->getType()), S.Stride);
    auto *Load = cast<LoadInst>(S.Of->Load->clone());
    Load->setOperand(0, Builder.CreatePtrAdd(S.Row, Offset));
    Fetched.push_back(Builder.Insert(Load));
  }
  return Fetched;
}

void Stager::rewrite(const Mapping &Shape) {
  BasicBlock *Preheader = L->getLoopPreheader(), *Header = L->getHeader(),
             *Latch = L->getLoopLatch(), *Exit = L->getExitBlock();
  LLVMContext &Context = F.getContext();
  auto *Outer = BasicBlock::Create(Context, "chunk", &F, Header);
  auto *OuterLatch = BasicBlock::Create(Context, "chunk.done", &F, Exit);
  SmallVector<PHINode *> Carried(make_pointer_range(Header->phis()));
  SmallVector<Instruction *> Stores;
  for (Instruction &I : instructions(F))
    if (isa<StoreInst>(I))
      Stores.push_back(&I);

  Value *Zero = Builder.getInt32(0), *Depth = Builder.getInt32(ChunkDepth);
  PHINode *Step = PHINode::Create(Zero->getType(), 2, "step", Header->begin());
  Builder.SetInsertPoint(Preheader->getTerminator());
  LaunchGuardBuilder Values(Builder, Algebra);
  Value *Count =
      Builder.CreateTrunc(Values.evaluateWrapping(Trips), Zero->getType());
  SmallVector<Share> Shares;
  for (const Operand &Op : Operands)
    divideWork(Op, Shape, Values, *Step, Shares);
  SmallVector<Value *> FirstChunk = fetch(Shares, Zero, Count);
  Preheader->getTerminator()->setSuccessor(0, Outer);

  Builder.SetInsertPoint(Outer);
  auto Carry = [&](Value *Initial) {
    PHINode *Phi = Builder.CreatePHI(Initial->getType(), 2);
    Phi->addIncoming(Initial, Preheader);
    return Phi;
  };
  for (PHINode *Phi : Carried) {
    int Edge = Phi->getBasicBlockIndex(Preheader);
    PHINode *Resumed = Carry(Phi->getIncomingValue(Edge));
    Resumed->addIncoming(Phi->getIncomingValueForBlock(Latch), OuterLatch);
    Phi->setIncomingValue(Edge, Resumed);
    Phi->setIncomingBlock(Edge, Outer);
  }
  PHINode *Done = Carry(Zero);
  auto Held = map_to_vector(FirstChunk, Carry);
  auto Synchronize = [&] {
    Builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, Zero);
  };
  Synchronize();
  for (auto [S, Element] : zip(Shares, Held))
    Builder.CreateAlignedStore(
        Element, S.Slot,
        Align(F.getDataLayout().getTypeStoreSize(Element->getType())));
  Synchronize();
  Value *Next = Builder.CreateNSWAdd(Done, Depth);
  Done->addIncoming(Next, OuterLatch);
  for (auto [Element, Fetched] : zip(Held, fetch(Shares, Next, Count)))
    Element->addIncoming(Fetched, OuterLatch);
  Value *Length = Builder.CreateBinaryIntrinsic(
      Intrinsic::umin, Builder.CreateNSWSub(Count, Done), Depth);
  Builder.CreateBr(Header);

  Latch->getTerminator()->eraseFromParent();
  Builder.SetInsertPoint(Latch);
  Value *Stepped = Builder.CreateAdd(Step, Builder.getInt32(1), "", true, true);
  Step->addIncoming(Zero, Outer);
  Step->addIncoming(Stepped, Latch);
  Builder
      .CreateCondBr(Builder.CreateICmpNE(Stepped, Length), Header, OuterLatch)
      ->setMetadata(LLVMContext::MD_loop, unrolledLoopID(Context, Unrolling));
  Builder.SetInsertPoint(OuterLatch);
  Builder.CreateCondBr(Builder.CreateICmpSLT(Next, Count), Outer, Exit)
      ->setMetadata(LLVMContext::MD_loop, unrolledLoopID(Context, 1));
  Exit->replacePhiUsesWith(Latch, OuterLatch);

  for (const Operand &Op : Operands)
    Op.Load->eraseFromParent();
  for (Instruction *Store : Stores) {
    Builder.SetInsertPoint(Store);
    Store->moveBefore(
        SplitBlockAndInsertIfThen(Frame(Builder, Shape).hasTile(), Store, false)
            ->getIterator());
  }
  F.setConvergent();
  F.removeFnAttr(Attribute::NoSync);
}

bool cudaclang::canStage(const Body &Kernel) {
  Kernel.prepareLoops();
  return Stager(Kernel).analyze();
}

Value *cudaclang::stageOperands(const Body &Kernel, const Mapping &Shape,
                                HostGuard &Guard) {
  Kernel.prepareLoops();
  Stager Staging(Kernel);
  if (!Staging.analyze())
    return nullptr;
  Value *Usable = Staging.emitGuard(Guard);
  Staging.rewrite(Shape);
  Kernel.changed();
  return Usable;
}
