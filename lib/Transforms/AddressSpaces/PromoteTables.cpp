//===- PromoteTables.cpp - Selects in place of run-time indices -----------===//

#include "cudaclang/Analysis/Origins/PointsTo.h"
#include "cudaclang/Transforms/AddressSpaces/ResolveSpaces.h"
#include "cudaclang/Transforms/AddressSpaces/Tables.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace cudaclang;

/// How many elements one access may choose from. A pointer is worth more
/// selects, since everything read through it waits for it.
static constexpr int64_t MaxChoices = 4, MaxPointerChoices = 16;
static constexpr int64_t MaxTableBytes = 512;

namespace {

/// A load or store that touches one of the offsets First, First + Stride, ...
struct IndexedAccess {
  Instruction *Access;
  int64_t First;
  int64_t Stride;
  int64_t Choices;
};

class Table {
public:
  explicit Table(AllocaInst &Storage)
      : Storage(Storage), Layout(Storage.getDataLayout()) {}

  /// Whether SROA would promote it once its indexed accesses were expanded.
  bool isPromotable();
  bool pays() const;
  void expand();
  Instruction *firstAccess() const { return Indexed.front().Access; }

private:
  bool addAccess(Instruction &Access, Offsets At);
  void expand(const IndexedAccess &Choice);

  AllocaInst &Storage;
  const DataLayout &Layout;
  int64_t Size = 0;
  SmallVector<IndexedAccess> Indexed;
  bool HoldsPointers = false;
  /// Holds an aggregate parameter, which cannot be indexed where it is.
  bool HoldsParameter = false;
};

} // namespace

bool Table::addAccess(Instruction &Access, Offsets At) {
  Type *Element = getLoadStoreType(&Access);
  if (Access.isAtomic() || Access.isVolatile() || Element->isScalableTy())
    return false;
  HoldsPointers |= Element->isPointerTy();
  if (auto *Store = dyn_cast<StoreInst>(&Access)) {
    Value *Stored = Store->getValueOperand();
    while (auto *Part = dyn_cast<ExtractValueInst>(Stored))
      Stored = Part->getAggregateOperand();
    HoldsParameter |=
        isa<Argument>(Stored) && Stored->getType()->isAggregateType();
  }
  if (!At.Stride)
    return true;

  // Where the indices count bytes, the alignment says more.
  int64_t Aligned =
      std::min(getLoadStoreAlignment(&Access), Storage.getAlign()).value();
  if (Aligned > At.Stride)
    At = {0, Aligned, false};
  int64_t Bytes = Layout.getTypeStoreSize(Element);
  int64_t First = At.Upward && At.Base >= 0 ? At.Base : mod(At.Base, At.Stride);
  if (At.Stride < Bytes || First + Bytes > Size)
    return false;
  Indexed.push_back(
      {&Access, First, At.Stride, (Size - Bytes - First) / At.Stride + 1});
  return true;
}

bool Table::isPromotable() {
  std::optional<TypeSize> Bytes = Storage.getAllocationSize(Layout);
  if (!Bytes || Bytes->isScalable() || Bytes->getFixedValue() > MaxTableBytes)
    return false;
  Size = *Bytes;
  SmallVector<std::pair<Value *, Offsets>> Worklist{{&Storage, {}}};
  while (!Worklist.empty()) {
    auto [Pointer, At] = Worklist.pop_back_val();
    for (Use &U : Pointer->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst>(I) && I->getType()->isPointerTy()) {
        Worklist.emplace_back(I,
                              At + Offsets::of(*cast<GEPOperator>(I), Layout));
      } else if (isa<LoadInst, StoreInst>(I)) {
        if (U.getOperandNo() != isa<StoreInst>(I) || !addAccess(*I, At))
          return false;
      } else if (auto *Block = dyn_cast<MemIntrinsic>(I)) {
        if (At.Stride || Block->isVolatile() ||
            !isa<ConstantInt>(Block->getLength()))
          return false;
      } else if (!I->isLifetimeStartOrEnd()) {
        return false;
      }
    }
  }
  return !Indexed.empty();
}

bool Table::pays() const {
  return all_of(Indexed, [&](const IndexedAccess &Choice) {
    bool IsCheap =
        isa<LoadInst>(Choice.Access) && (HoldsPointers || HoldsParameter);
    return Choice.Choices <=
           (IsCheap || getLoadStoreType(Choice.Access)->isPointerTy()
                ? MaxPointerChoices
                : MaxChoices);
  });
}

void Table::expand(const IndexedAccess &Choice) {
  Instruction *Access = Choice.Access;
  IRBuilder<> Builder(Access);
  Value *Address = getLoadStorePointerOperand(Access), *Offset = nullptr;
  for (Value *Step = Address; Step != &Storage;
       Step = cast<GEPOperator>(Step)->getPointerOperand()) {
    Value *Part =
        Builder.CreateTrunc(emitGEPOffset(&Builder, Layout, cast<User>(Step)),
                            Builder.getInt32Ty());
    Offset = Offset ? Builder.CreateAdd(Offset, Part) : Part;
  }

  Type *Element = getLoadStoreType(Access);
  Value *Loaded = nullptr;
  for (int64_t Index : seq(Choice.Choices)) {
    int64_t At = Choice.First + Index * Choice.Stride;
    Align Alignment = commonAlignment(Storage.getAlign(), At);
    Value *Slot = Builder.CreateInBoundsPtrAdd(&Storage, Builder.getInt64(At));
    Value *Old = Builder.CreateAlignedLoad(Element, Slot, Alignment);
    Value *IsChosen = Builder.CreateICmpEQ(Offset, Builder.getInt32(At));
    if (isa<StoreInst>(Access))
      Builder.CreateAlignedStore(
          Builder.CreateSelect(IsChosen, Access->getOperand(0), Old), Slot,
          Alignment);
    else
      Loaded = Loaded ? Builder.CreateSelect(IsChosen, Old, Loaded) : Old;
  }
  if (Loaded)
    Access->replaceAllUsesWith(Loaded);
  Access->eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructions(Address);
}

void Table::expand() {
  for (const IndexedAccess &Choice : Indexed)
    expand(Choice);
}

PreservedAnalyses PromoteTablesPass::run(Function &F,
                                         FunctionAnalysisManager &Analyses) {
  SmallVector<AllocaInst *> Candidates;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Storage = dyn_cast<AllocaInst>(&I))
      Candidates.push_back(Storage);

  bool Changed = false;
  for (AllocaInst *Storage : Candidates) {
    Table Candidate(*Storage);
    if (!Candidate.isPromotable() || !Candidate.pays())
      continue;
    Analyses.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
      return OptimizationRemark(AddressSpacesPassName, "Promoted",
                                Candidate.firstAccess())
             << "a small array with a run-time index stays in registers";
    });
    Candidate.expand();
    Changed = true;
  }
  if (!Changed)
    return PreservedAnalyses::all();
  // At once, before any pass turns a select of loads back into one load.
  Analyses.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
  SROAPass(SROAOptions::PreserveCFG).run(F, Analyses);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
