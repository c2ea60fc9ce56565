//===- Table.cpp - An alloca with run-time indices ------------------------===//

#include "Table.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace cudaclang;

/// What a kernel's parameters may take.
static constexpr int64_t MaxBytes = 32 * 1024;

SmallVector<AllocaInst *> cudaclang::allocasOf(Function &F) {
  SmallVector<AllocaInst *> Allocas;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Storage = dyn_cast<AllocaInst>(&I))
      Allocas.push_back(Storage);
  return Allocas;
}

static bool addAccess(Table &Result, Use &Address, Offsets At, int64_t Size) {
  auto *Access = cast<Instruction>(Address.getUser());
  if (Access->isAtomic() || Access->isVolatile())
    return false;
  if (auto *Block = dyn_cast<MemIntrinsic>(Access)) {
    auto *Length = dyn_cast<ConstantInt>(Block->getLength());
    if (!Length || At.Stride)
      return false;
    Result.FixedAccesses.push_back({Access, Address.getOperandNo() == 0,
                                    At.Base,
                                    int64_t(Length->getLimitedValue(Size))});
    return true;
  }
  bool IsStore = isa<StoreInst>(Access);
  if (!isa<LoadInst, StoreInst>(Access) || Address.getOperandNo() != IsStore)
    return Access->isLifetimeStartOrEnd();
  int64_t Bytes = Access->getDataLayout()
                      .getTypeStoreSize(getLoadStoreType(Access))
                      .getKnownMinValue();
  if (!At.Stride) {
    Result.FixedAccesses.push_back({Access, IsStore, At.Base, Bytes});
    return true;
  }

  // Where the indices count bytes, the alignment says more.
  int64_t Aligned =
      std::min(getLoadStoreAlignment(Access), Result.Storage->getAlign())
          .value();
  if (Aligned > At.Stride)
    At = {0, Aligned, false};
  int64_t First = At.Upward && At.Base >= 0 ? At.Base : mod(At.Base, At.Stride);
  if (At.Stride < Bytes || First + Bytes > Size)
    return false;
  Result.IndexedAccesses.push_back(
      {Access, First, At.Stride, (Size - Bytes - First) / At.Stride + 1});
  return true;
}

std::optional<Table> Table::of(AllocaInst &Storage) {
  const DataLayout &Layout = Storage.getDataLayout();
  std::optional<TypeSize> Size = Storage.getAllocationSize(Layout);
  if (!Size || Size->isScalable() || Size->getFixedValue() > MaxBytes)
    return std::nullopt;
  Table Result{&Storage, {}, {}};
  SmallVector<std::pair<Value *, Offsets>> Worklist{{&Storage, {}}};
  while (!Worklist.empty()) {
    auto [Pointer, At] = Worklist.pop_back_val();
    for (Use &U : Pointer->uses())
      if (auto *GEP = dyn_cast<GEPOperator>(U.getUser());
          GEP && GEP->getType()->isPointerTy())
        Worklist.emplace_back(GEP, At + Offsets::of(*GEP, Layout));
      else if (!addAccess(Result, U, At, *Size))
        return std::nullopt;
  }
  return Result.IndexedAccesses.empty() ? std::nullopt : std::optional(Result);
}

Value *Table::emitOffset(IRBuilder<> &Builder, Instruction &Access) const {
  Value *Offset = nullptr;
  for (Value *Step = getLoadStorePointerOperand(&Access); Step != Storage;
       Step = cast<GEPOperator>(Step)->getPointerOperand()) {
    Value *Part = Builder.CreateTrunc(
        emitGEPOffset(&Builder, Access.getDataLayout(), cast<User>(Step)),
        Builder.getInt32Ty());
    Offset = Offset ? Builder.CreateAdd(Offset, Part) : Part;
  }
  return Offset;
}

void Table::expand(Instruction &Access, Value *Offset, ArrayRef<int64_t> Slots,
                   Value *Otherwise) const {
  IRBuilder<> Builder(&Access);
  Value *Loaded = Otherwise;
  for (int64_t At : Slots) {
    Align Alignment = commonAlignment(Storage->getAlign(), At);
    Value *Slot = Builder.CreateInBoundsPtrAdd(Storage, Builder.getInt64(At));
    Value *Old =
        Builder.CreateAlignedLoad(getLoadStoreType(&Access), Slot, Alignment);
    Value *IsChosen = Builder.CreateICmpEQ(Offset, Builder.getInt32(At));
    if (isa<StoreInst>(Access))
      Builder.CreateAlignedStore(
          Builder.CreateSelect(IsChosen, Access.getOperand(0), Old), Slot,
          Alignment);
    else
      Loaded = Loaded ? Builder.CreateSelect(IsChosen, Old, Loaded) : Old;
  }
  if (Loaded)
    Access.replaceAllUsesWith(Loaded);
  // SROA gives up on a run-time index even if nothing uses it.
  Value *Address = getLoadStorePointerOperand(&Access);
  Access.eraseFromParent();
  while (Address != Storage && Address->use_empty()) {
    auto *GEP = cast<GetElementPtrInst>(Address);
    Address = GEP->getPointerOperand();
    GEP->eraseFromParent();
  }
}
