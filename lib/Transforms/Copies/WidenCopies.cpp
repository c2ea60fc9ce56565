//===- WidenCopies.cpp - Aggregate copies as wide accesses ----------------===//

#include "cudaclang/Transforms/Copies/WidenCopies.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace cudaclang;

static constexpr char PassName[] = "cudaclang-widen-copies";
static constexpr uint64_t VectorBytes = 16;
/// The largest vector type, double4.
static constexpr uint64_t MaxVectorTypeBytes = 32;
/// A copy of more pieces becomes a loop.
static constexpr uint64_t MaxPieces = 32;

/// The type of all the scalars in \p T, if they are numbers of one type.
static Type *soleScalar(Type *T) {
  if (T->isIntegerTy() || T->isFloatingPointTy())
    return T->isIntegerTy(1) ? nullptr : T;
  if (!T->isAggregateType() || T->subtypes().empty() ||
      !all_equal(T->subtypes()))
    return nullptr;
  return soleScalar(T->getContainedType(0));
}

static bool holdsPointer(Type *T) {
  return T->isPointerTy() || any_of(T->subtypes(), holdsPointer);
}

namespace {

/// The source or the destination of a copy.
struct End {
  Value *Pointer;
  Align Alignment;
  AAMDNodes Aliasing;
  /// Set if it is in an alloca, which should end up in registers.
  AllocaInst *Temporary;

  End(MemIntrinsic &Copy, unsigned Index)
      : Pointer(Copy.getArgOperand(Index)),
        Alignment(Copy.getParamAlign(Index).valueOrOne()),
        Temporary(dyn_cast<AllocaInst>(getUnderlyingObject(Pointer))) {
    Aliasing.Scope = Copy.getMetadata(LLVMContext::MD_alias_scope);
    Aliasing.NoAlias = Copy.getMetadata(LLVMContext::MD_noalias);
  }
};

class Widener {
public:
  explicit Widener(MemIntrinsic &Copy);

  bool isOf(CopyKinds Kinds) const;
  Align piece() const { return Piece; }
  void widen();

private:
  /// Whether this assigns something like a float4 to or from memory.
  bool isVectorAssignment() const;
  bool isLong() const { return Size / Piece.value() > MaxPieces; }
  Type *pieceType(uint64_t Bytes) const;
  Value *read(Type *T, Value *Offset, Align Step);
  void write(Value *Bits, Value *Offset, Align Step);
  Value *at(const End &Side, Value *Offset, uint64_t More = 0);

  MemIntrinsic &Copy;
  IRBuilder<> Builder;
  uint64_t Size;
  End To;
  /// Unset for a fill.
  std::optional<End> From;
  /// How much one access moves.
  Align Piece = Align(VectorBytes);
  /// What a temporary at either end is made of, if that is known.
  Type *Scalar = nullptr;
};

} // namespace

Widener::Widener(MemIntrinsic &Copy)
    : Copy(Copy), Builder(&Copy),
      Size(cast<ConstantInt>(Copy.getLength())->getLimitedValue()),
      To(Copy, 0) {
  if (isa<MemTransferInst>(Copy))
    From.emplace(Copy, 1);
  Type *Contents = nullptr;
  // One list of scopes cannot tell the ends apart, so the front end gives two.
  for (auto [Side, Kind] :
       {std::pair(&To, "cudaclang.dest"),
        std::pair(From ? &*From : nullptr, "cudaclang.source")}) {
    if (!Side)
      continue;
    if (MDNode *Lists = Copy.getMetadata(Kind);
        Lists && Lists->getNumOperands() == 2)
      for (auto [Field, List] :
           zip(std::array{&Side->Aliasing.Scope, &Side->Aliasing.NoAlias},
               Lists->operands()))
        if (auto *Scopes = dyn_cast_or_null<MDNode>(List);
            Scopes && Scopes->getNumOperands())
          *Field = Scopes;
    Piece = std::min(Piece, Side->Alignment);
    if (Side->Temporary)
      Contents = Side->Temporary->getAllocatedType();
  }
  if (Contents)
    Scalar = soleScalar(Contents);
  // Words serve for a mixture of numbers; a pointer would lose its provenance.
  if (Contents && !Scalar && Piece == VectorBytes && !holdsPointer(Contents))
    Scalar = Builder.getInt32Ty();
}

bool Widener::isVectorAssignment() const {
  if (!From || (To.Temporary && From->Temporary) || Piece < 8 ||
      Size > MaxVectorTypeBytes || Size % Piece.value())
    return false;
  // Other passes forward such copies whole.
  const auto *Parameter =
      dyn_cast<Argument>(getUnderlyingObject(From->Pointer));
  if (isa<GlobalVariable>(From->Pointer) ||
      (Parameter && Parameter->hasByValAttr() &&
       isKernel(*Parameter->getParent())))
    return false;
  return To.Temporary || From->Temporary ? Scalar != nullptr
                                         : Piece == VectorBytes;
}

bool Widener::isOf(CopyKinds Kinds) const {
  if (Kinds == CopyKinds::Vectors)
    return isVectorAssignment();
  if (!isLong())
    return true;
  return !isa<MemMoveInst>(Copy) &&
         (Kinds == CopyKinds::All ||
          !(To.Temporary || (From && From->Temporary)));
}

Type *Widener::pieceType(uint64_t Bytes) const {
  uint64_t ScalarBytes =
      Scalar ? Copy.getDataLayout().getTypeAllocSize(Scalar).getFixedValue()
             : 0;
  if (Scalar && ScalarBytes <= Bytes &&
      Scalar->getPrimitiveSizeInBits() == ScalarBytes * 8)
    return ScalarBytes == Bytes
               ? Scalar
               : FixedVectorType::get(Scalar, Bytes / ScalarBytes);
  if (Bytes == VectorBytes)
    return FixedVectorType::get(Type::getInt32Ty(Copy.getContext()), 4);
  return Type::getIntNTy(Copy.getContext(), Bytes * 8);
}

Value *Widener::at(const End &Side, Value *Offset, uint64_t More) {
  Value *Address = Side.Pointer;
  for (Value *Step : {Offset, static_cast<Value *>(Builder.getInt64(More))})
    if (!isa<Constant>(Step) || !cast<Constant>(Step)->isNullValue())
      Address = Builder.CreateInBoundsPtrAdd(Address, Step);
  return Address;
}

Value *Widener::read(Type *T, Value *Offset, Align Step) {
  if (!From) {
    unsigned Bytes = T->getPrimitiveSizeInBits() / 8;
    return Builder.CreateBitCast(
        Builder.CreateVectorSplat(Bytes, Copy.getArgOperand(1)), T);
  }
  auto Load = [&](Type *Part, uint64_t More) {
    LoadInst *Result = Builder.CreateAlignedLoad(Part, at(*From, Offset, More),
                                                 commonAlignment(Step, More));
    Result->setAAMetadata(From->Aliasing);
    return Result;
  };
  // Field by field, so that SROA keeps the temporary as scalars.
  auto *Vector = dyn_cast<FixedVectorType>(T);
  if (!Vector || !Scalar || !From->Temporary || Size > MaxVectorTypeBytes)
    return Load(T, 0);
  Value *Bits = PoisonValue::get(T);
  for (unsigned Lane : seq(Vector->getNumElements()))
    Bits = Builder.CreateInsertElement(
        Bits, Load(T->getScalarType(), Lane * T->getScalarSizeInBits() / 8),
        Lane);
  return Bits;
}

void Widener::write(Value *Bits, Value *Offset, Align Step) {
  auto Store = [&](Value *Part, uint64_t More) {
    Builder
        .CreateAlignedStore(Part, at(To, Offset, More),
                            commonAlignment(Step, More))
        ->setAAMetadata(To.Aliasing);
  };
  auto *Vector = dyn_cast<FixedVectorType>(Bits->getType());
  if (!Vector || !Scalar || !To.Temporary || Size > MaxVectorTypeBytes)
    return Store(Bits, 0);
  for (unsigned Lane : seq(Vector->getNumElements()))
    Store(Builder.CreateExtractElement(Bits, Lane),
          Lane * Vector->getScalarSizeInBits() / 8);
}

void Widener::widen() {
  uint64_t Done = 0;
  if (isLong()) {
    auto [Body, Index] = SplitBlockAndInsertSimpleForLoop(
        Builder.getInt64(Size / Piece.value()), Copy.getIterator());
    IRBuilderBase::InsertPointGuard Restore(Builder);
    Builder.SetInsertPoint(Body->getParent(), Body->getIterator());
    Value *Offset =
        Builder.CreateNUWMul(Index, Builder.getInt64(Piece.value()));
    write(read(pieceType(Piece.value()), Offset, Piece), Offset, Piece);
    Done = alignDown(Size, Piece.value());
  }
  // All loads come first: they can then overlap, and so can the two ends.
  Builder.SetInsertPoint(&Copy);
  SmallVector<std::tuple<Value *, Value *, Align>> Pieces;
  for (uint64_t Bytes; Done < Size; Done += Bytes) {
    Bytes = std::min(Piece.value(), bit_floor(Size - Done));
    Value *Offset = Builder.getInt64(Done);
    Align Step = commonAlignment(Piece, Done);
    Pieces.emplace_back(read(pieceType(Bytes), Offset, Step), Offset, Step);
  }
  for (auto [Bits, Offset, Step] : Pieces)
    write(Bits, Offset, Step);
  Copy.eraseFromParent();
}

PreservedAnalyses WidenCopiesPass::run(Function &F,
                                       FunctionAnalysisManager &Analyses) {
  SmallVector<MemIntrinsic *> Copies;
  for (Instruction &I : instructions(F))
    if (auto *Copy = dyn_cast<MemIntrinsic>(&I);
        Copy && !Copy->isVolatile() && isa<ConstantInt>(Copy->getLength()))
      Copies.push_back(Copy);

  bool Changed = false;
  OptimizationRemarkEmitter Remarks(&F, /*BFI=*/nullptr);
  // Last first, so that each loop splits off only what lies before the next.
  for (MemIntrinsic *Copy : reverse(Copies)) {
    Widener Wide(*Copy);
    if (!Wide.isOf(Kinds))
      continue;
    if (Wide.piece() == VectorBytes)
      Remarks.emit([&] {
        return OptimizationRemark(PassName, "Widened", Copy)
               << "a copy moves 128 bits at a time";
      });
    Wide.widen();
    Changed = true;
  }
  if (!Changed)
    return PreservedAnalyses::all();
  return Kinds == CopyKinds::Vectors
             ? PreservedAnalyses::allInSet<CFGAnalyses>()
             : PreservedAnalyses::none();
}
