//===- Variant.cpp - Build one variant of a kernel ------------------------===//

#include "Variant.h"
#include "../FastPaths/Alignment.h"
#include "../FastPaths/Batch.h"
#include "../FastPaths/Schedule.h"
#include "Frame.h"
#include "Jam.h"
#include "Stage.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace cudaclang;
using runtime::Layout;
using runtime::Mapping;

namespace {

/// Answers from alias scopes, which stay true while instructions move.
class ScopedMemory : public RegionMemory {
public:
  ScopedMemory(const Body &Kernel) {
    SmallVector<Instruction *> Accesses;
    for (Instruction &I : instructions(Kernel.function()))
      if (isGlobalAccess(I))
        Accesses.push_back(&I);
    BatchAAResults AA(Kernel.get<AAManager>());
    for (const Instruction *Store :
         make_filter_range(Accesses, IsaPred<StoreInst>))
      for (const Instruction *Other : Accesses)
        if (!AA.isNoAlias(MemoryLocation::get(Store),
                          MemoryLocation::get(Other)))
          Overlapping.insert({Store, Other});
  }

  Overlap relate(const StoreInst &Store, const Instruction &Other) override {
    return Overlapping.contains({&Store, &Other}) ? Overlap::Possible
                                                  : Overlap::None;
  }

private:
  DenseSet<std::pair<const Instruction *, const Instruction *>> Overlapping;
};

} // namespace

/// Puts all the loads of a body that has no loop ahead of all its stores.
static void scheduleWhole(const Body &Kernel) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(Kernel.function(), BackEdges);
  auto Blocks =
      to_vector(ReversePostOrderTraversal<Function *>(&Kernel.function()));
  if (!BackEdges.empty() || Blocks.size() != Kernel.function().size() ||
      any_of(drop_end(Blocks),
             [](BasicBlock *Block) { return succ_empty(Block); }))
    return;
  ScopedMemory Memory(Kernel);
  scheduleRegion(Blocks, Memory);
  Kernel.changed();
}

/// Makes blockDim and gridDim give what the source asked for.
static void keepRequestedSizes(const Body &Kernel, const Mapping &Shape) {
  replaceCoordinates(
      Kernel.function(), [&](Coordinate C, IRBuilderBase &Builder) -> Value * {
        if (C.What != Coordinate::BlockSize && C.What != Coordinate::GridSize)
          return nullptr;
        return Frame(Builder, Shape)
            .field(C.What == Coordinate::BlockSize
                       ? offsetof(Layout, Requested.Block)
                       : offsetof(Layout, Requested.Grid),
                   C.Axis);
      });
  Kernel.changed();
}

/// Turns \p Tile into the code of a whole tile. Returns the condition under
/// which it may run, or null if that cannot be done.
static Value *buildTile(const Body &Tile, const VariantSource &Source,
                        const Shape &Wanted, HostGuard &Guard) {
  const Mapping &M = Wanted.Mappings[0];
  Value *Usable = Source.InteriorHolds;
  if (M.Flags & Mapping::Cooperative) {
    Value *Staged = stageOperands(Tile, M, Guard);
    if (!Staged)
      return nullptr;
    Usable = Guard.Builder.CreateAnd(Staged, Usable);
  }
  if (!jamThreads(Tile, M, Source.AllBounded))
    return nullptr;
  Tile.simplify();
  if (M.Flags & Mapping::Cooperative)
    return Usable;

  batchLoops(Tile, Wanted.Batches, Explainer());
  scheduleWhole(Tile);
  shareAddresses(
      Tile, [&](const Indices &Algebra, ArrayRef<AlignmentNeed> Needs) {
        if (!Wanted.Aligns)
          return false;
        HostGuard::Reader Host(Guard, Algebra);
        for (const AlignmentNeed &Need : Needs)
          Host.require(Host.isAligned(Need.Base, Need.Pitch, VectorBytes));
        Usable = Guard.Builder.CreateAnd(Host.passed(), Usable);
        return true;
      });
  Tile.simplify();
  return Usable;
}

/// Ends the builder's block with a branch to \p Code, for the given indices.
static void enterIf(IRBuilderBase &Builder, Value *Condition, Body &Code,
                    function_ref<SmallVector<Value *, NumAxes>()> EmitIndices) {
  Function &Entry = *Builder.GetInsertBlock()->getParent();
  auto *Inside = BasicBlock::Create(Builder.getContext(), "", &Entry);
  auto *Outside = BasicBlock::Create(Builder.getContext(), "", &Entry);
  Builder.CreateCondBr(Condition, Inside, Outside);
  Builder.SetInsertPoint(Outside);
  Builder.CreateRetVoid();
  Builder.SetInsertPoint(Inside);
  SmallVector<Value *, NumAxes> Indices = EmitIndices();
  Builder.CreateBr(Code.spliceInto(Entry));
  replaceCoordinates(Entry, [&](Coordinate C, IRBuilderBase &) {
    return C.What == Coordinate::GlobalIndex ? Indices[C.Axis] : nullptr;
  });
}

/// Gives the empty \p Entry the code that sends each thread to its work.
static void assemble(Function &Entry, const Mapping &M, Body &Main, Body *Rim) {
  IRBuilder<> Builder(BasicBlock::Create(Entry.getContext(), "", &Entry));
  if (!(M.Flags & Mapping::Regroups)) {
    Builder.CreateBr(Main.spliceInto(Entry));
    return;
  }
  Frame Thread(Builder, M);
  if (Rim) {
    auto *RimBlock = BasicBlock::Create(Entry.getContext(), "rim", &Entry);
    auto *TileBlock = BasicBlock::Create(Entry.getContext(), "tile", &Entry);
    Builder.CreateCondBr(Thread.isRimBlock(), RimBlock, TileBlock);
    Builder.SetInsertPoint(RimBlock);
    Value *Number = Thread.rimNumber();
    enterIf(Builder,
            Builder.CreateICmpULT(Number,
                                  Thread.field(offsetof(Layout, RimPoints))),
            *Rim, [&] {
              auto [X, Y] = Thread.rimPoint(Number);
              return SmallVector<Value *, NumAxes>{X, Y, Thread.tile(2)};
            });
    Builder.SetInsertPoint(TileBlock);
  }
  enterIf(Builder,
          M.Flags & Mapping::Cooperative ? Builder.getTrue() : Thread.hasTile(),
          Main, [&] {
            return SmallVector<Value *, NumAxes>{
                Thread.tileIndex(0), Thread.tileIndex(1), Thread.tileIndex(2)};
          });
}

Function *cudaclang::buildVariant(const VariantSource &Source,
                                  const Shape &Wanted, const Twine &Name,
                                  HostGuard &Guard) {
  const Mapping &M = Wanted.Mappings[0];
  Function &General = Source.General.function();
  FunctionAnalysisManager &Analyses = Source.General.analyses();
  Type *Extra = ArrayType::get(Type::getInt32Ty(General.getContext()),
                               sizeof(Layout) / sizeof(uint32_t));
  Body Main(M.isTiled() ? Source.Interior->function() : General, Analyses,
            Extra);
  if (M.Flags & Mapping::Regroups)
    keepRequestedSizes(Main, M);

  Value *Usable = Guard.Builder.getTrue();
  std::optional<Body> Rim;
  if (M.isTiled()) {
    Usable = buildTile(Main, Source, Wanted, Guard);
    if (!Usable)
      return nullptr;
    keepRequestedSizes(Rim.emplace(General, Analyses, Extra), M);
    batchLoops(*Rim, budgetForRim(), Explainer());
  } else if (!batchLoops(Main, Wanted.Batches, Explainer()) &&
             Wanted.NeedsBatches) {
    return nullptr;
  }

  Body Entry(Main.function(), Analyses, nullptr, Body::Empty);
  assemble(Entry.function(), M, Main, Rim ? &*Rim : nullptr);
  // Cloning gives it debug information of its own.
  ValueToValueMapTy Map;
  Function *Variant = CloneFunction(&Entry.function(), Map);
  Variant->setName(Name);
  for (StringRef Bound : {"nvvm.maxntid", "nvvm.minctasm"})
    Variant->removeFnAttr(Bound);
  Variant->addFnAttr("nvvm.maxnreg",
                     utostr(Source.MaxRegisters ? std::min(Source.MaxRegisters,
                                                           Wanted.Registers)
                                                : Wanted.Registers));
  Guard.addVariant(Usable);
  return Variant;
}
