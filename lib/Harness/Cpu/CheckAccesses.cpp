//===- CheckAccesses.cpp - A check before each memory access --------------===//
//
// Beside each pointer runs its origin: the argument, variable or local that it
// was derived from. So an index that leaves one buffer is caught even if it
// lands in another, and the check knows which __restrict__ pointer was used.
// Origins follow arithmetic, selects, phis and calls. A pointer that comes out
// of memory or an integer has none, and is judged by its address.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness::cpu;

/// The widest access that the GPU has, and so that the optimiser makes.
static constexpr uint64_t MaxVectorBytes = 16;

namespace {

class AccessChecker {
public:
  AccessChecker(Lowering &State, Function &F)
      : State(State), F(F), DL(F.getDataLayout()), Constants(F.getContext()),
        Unknown(ConstantPointerNull::get(Constants.getPtrTy())) {}

  void run();

private:
  void visit(Instruction &I);
  /// Returns null if the access needs no check.
  Site *check(Instruction &I, Site::Action Kind, Value *Pointer, Value *Size,
              Align Alignment);
  Site *check(Instruction &I, Site::Action Kind, Value *Pointer, Type *Accessed,
              Align Alignment);
  void passOrigins(CallBase &Call);

  Value *originOf(Value *Pointer);
  Value *findOrigin(Value *Pointer);
  Value *originOfArgument(Argument &Parameter);
  Value *originOfField(Value *Pointer);
  Value *originOfLocal(Value &Local);
  Value *originInSlot(OriginSlot Slot);
  Value *argumentOriginField(Builder &B, unsigned Index);
  std::optional<uint64_t> sizeOfLocal(const Value *V) const;

  Lowering &State;
  Function &F;
  const DataLayout &DL;
  Builder Constants;
  Constant *Unknown;
  DenseMap<Value *, Value *> Origins;
  /// The structs passed by value that the function only reads.
  SmallPtrSet<Argument *, 4> Unchanged;
  /// Phis of origins whose operands are yet to be found.
  SmallVector<PHINode *> OpenPhis;
};

} // namespace

std::optional<uint64_t> AccessChecker::sizeOfLocal(const Value *V) const {
  if (auto *Local = dyn_cast<AllocaInst>(V))
    if (std::optional<TypeSize> Size = Local->getAllocationSize(DL))
      return Size->getFixedValue();
  if (auto *Parameter = dyn_cast<Argument>(V);
      Parameter && Parameter->hasByValAttr())
    return Parameter->getPassPointeeByValueCopySize(DL);
  return std::nullopt;
}

Value *AccessChecker::originInSlot(OriginSlot Slot) {
  std::vector<OriginSlot> &Slots = State.Result.Slots;
  size_t Index = find(Slots, Slot) - Slots.begin();
  if (Index == Slots.size())
    Slots.push_back(Slot);
  Builder B(&*State.prologue(F));
  Type *Pointer = B.getPtrTy();
  Value *Table = B.CreateLoad(
      Pointer, State.threadField(B, offsetof(ThreadState, Origins)));
  return B.CreateLoad(Pointer, B.CreateConstGEP1_64(Pointer, Table, Index));
}

Value *AccessChecker::originOfLocal(Value &Local) {
  std::string Name = Local.getName().split('.').first.str();
  const Extent &Reach = State.Result.LocalExtents.emplace_back(Extent{
      Name.empty() ? "a local variable" : "local variable '" + Name + "'",
      LocalSpace, *sizeOfLocal(&Local)});

  Builder B(&F.getEntryBlock().front());
  Value *Record = B.CreateAlloca(B.getPtrTy(), B.getInt32(2));
  auto *Definition = dyn_cast<Instruction>(&Local);
  B.SetInsertPoint(Definition ? Definition->getNextNode()
                              : &*State.prologue(F));
  B.CreateStore(&Local, Record);
  B.CreateStore(Lowering::hostPointer(B, &Reach),
                B.CreatePtrAdd(Record, B.getInt64(offsetof(Origin, Reach))));
  return Record;
}

Value *AccessChecker::argumentOriginField(Builder &B, unsigned Index) {
  return State.threadField(B, offsetof(ThreadState, ArgumentOrigins) +
                                  Index * sizeof(Origin *));
}

Value *AccessChecker::originOfArgument(Argument &Parameter) {
  unsigned Index = Parameter.getArgNo();
  if (isKernel(F))
    return originInSlot({false, Index, 0});
  if (Index >= ThreadState::PassedOrigins)
    return Unknown;
  Builder B(&*State.prologue(F));
  return B.CreateLoad(B.getPtrTy(), argumentOriginField(B, Index));
}

/// Whether a struct passed by value keeps its first contents.
static bool isOnlyRead(const Value &Pointer) {
  return all_of(Pointer.uses(), [](const Use &U) {
    const User *Reader = U.getUser();
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(Reader))
      return isOnlyRead(*Reader);
    if (auto *Call = dyn_cast<CallBase>(Reader))
      return Call->isArgOperand(&U) &&
             (Call->isByValArgument(U.getOperandNo()) ||
              (isa<MemTransferInst>(Call) && U.getOperandNo() == 1));
    return isa<LoadInst>(Reader);
  });
}

/// The origin of a pointer taken from a struct that is a kernel's parameter.
Value *AccessChecker::originOfField(Value *Pointer) {
  Value *Holder = cast<Instruction>(Pointer)->getOperand(0);
  uint64_t Offset = 0;
  if (isa<LoadInst>(Pointer)) {
    APInt Distance(DL.getIndexTypeSizeInBits(Holder->getType()), 0);
    Holder = Holder->stripAndAccumulateConstantOffsets(DL, Distance, true);
    Offset = Distance.getZExtValue();
  } else {
    SmallVector<Value *> Path = {Constants.getInt32(0)};
    for (unsigned Index : cast<ExtractValueInst>(Pointer)->indices())
      Path.push_back(Constants.getInt32(Index));
    Offset = DL.getIndexedOffsetInType(Holder->getType(), Path);
  }
  auto *Parameter = dyn_cast<Argument>(Holder);
  if (!Parameter || !isKernel(F) ||
      (isa<LoadInst>(Pointer) && !Unchanged.contains(Parameter)))
    return Unknown;
  return originInSlot({false, Parameter->getArgNo(), Offset});
}

Value *AccessChecker::findOrigin(Value *Pointer) {
  if (sizeOfLocal(Pointer))
    return originOfLocal(*Pointer);
  if (auto *Parameter = dyn_cast<Argument>(Pointer))
    return originOfArgument(*Parameter);
  if (auto It = State.Variables.find(Pointer); It != State.Variables.end())
    return originInSlot({true, It->second, 0});
  if (isa<LoadInst, ExtractValueInst>(Pointer))
    return originOfField(Pointer);

  if (auto *Phi = dyn_cast<PHINode>(Pointer)) {
    OpenPhis.push_back(Phi);
    return Builder(Phi).CreatePHI(Unknown->getType(),
                                  Phi->getNumIncomingValues());
  }
  if (auto *Select = dyn_cast<SelectInst>(Pointer)) {
    Value *True = originOf(Select->getTrueValue());
    Value *False = originOf(Select->getFalseValue());
    return Builder(Select).CreateSelect(Select->getCondition(), True, False);
  }
  return Unknown;
}

Value *AccessChecker::originOf(Value *Pointer) {
  while (true) {
    auto *Call = dyn_cast<IntrinsicInst>(Pointer);
    if (!isa<GetElementPtrInst, AddrSpaceCastInst, FreezeInst>(Pointer) &&
        !(Call && Call->getIntrinsicID() == Intrinsic::ptrmask))
      break;
    Pointer = cast<Instruction>(Pointer)->getOperand(0);
  }
  if (Value *Known = Origins.lookup(Pointer))
    return Known;
  Value *Found = findOrigin(Pointer);
  return Origins[Pointer] = Found;
}

Site *AccessChecker::check(Instruction &I, Site::Action Kind, Value *Pointer,
                           Value *Size, Align Alignment) {
  // Unoptimised code is mostly such accesses to its own locals.
  unsigned Space =
      spaceOf(Pointer) == ParamSpace ? unsigned(LocalSpace) : spaceOf(Pointer);
  APInt Offset(DL.getIndexTypeSizeInBits(Pointer->getType()), 0);
  Value *Base = Pointer->stripAndAccumulateConstantOffsets(DL, Offset, true);
  auto *Bytes = dyn_cast<ConstantInt>(Size);
  if (Bytes && (Space == GenericSpace || Space == LocalSpace) &&
      SaturatingAdd(Offset.getZExtValue(), Bytes->getZExtValue()) <=
          sizeOfLocal(Base).value_or(0) &&
      Alignment <=
          commonAlignment(Base->getPointerAlignment(DL), Offset.getZExtValue()))
    return nullptr;

  Site &At = State.addSite(I);
  At.Kind = Kind;
  At.Space = Space;
  At.Alignment = Alignment.value();
  Value *From = originOf(Pointer);
  Builder B(&I);
  State.call(B, runtime::checkAccess, State.thread(B), &At,
             State.addressOf(B, Pointer), Size, From);
  return &At;
}

Site *AccessChecker::check(Instruction &I, Site::Action Kind, Value *Pointer,
                           Type *Accessed, Align Alignment) {
  return check(I, Kind, Pointer,
               Constants.getInt64(DL.getTypeStoreSize(Accessed)), Alignment);
}

/// Narrows the bytes of \p At to the lanes of \p Load that something reads.
static void findUsedBytes(const LoadInst &Load, uint64_t Size, Site &At) {
  At.UsedEnd = Size;
  auto *Vector = dyn_cast<FixedVectorType>(Load.getType());
  if (!Vector)
    return;
  uint64_t First = Vector->getNumElements(), Last = 0;
  for (const User *Reader : Load.users()) {
    auto *Lane = isa<ExtractElementInst>(Reader)
                     ? dyn_cast<ConstantInt>(Reader->getOperand(1))
                     : nullptr;
    if (!Lane)
      return;
    First = std::min(First, Lane->getZExtValue());
    Last = std::max(Last, Lane->getZExtValue());
  }
  At.UsedBegin = First * Size / Vector->getNumElements();
  At.UsedEnd = (Last + 1) * Size / Vector->getNumElements();
}

void AccessChecker::passOrigins(CallBase &Call) {
  Builder B(&Call);
  if (const Site &At = State.addSite(Call); !At.IsInHeader)
    B.CreateStore(Lowering::hostPointer(B, &At),
                  State.threadField(B, offsetof(ThreadState, Caller)));
  for (auto [Index, Operand] : enumerate(Call.args())) {
    if (!Operand->getType()->isPointerTy())
      continue;
    if (Call.isByValArgument(Index)) {
      check(Call, Site::Load, Operand, Call.getParamByValType(Index), Align());
    } else if (Index < ThreadState::PassedOrigins) {
      Value *From = originOf(Operand);
      B.CreateStore(From, argumentOriginField(B, Index));
    }
  }
}

void AccessChecker::visit(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    Site *At = check(I, Site::Load, Load->getPointerOperand(), I.getType(),
                     Load->getAlign());
    if (!At)
      return;
    At->IsNonCoherent = I.hasMetadata(LLVMContext::MD_invariant_load);
    if (At->IsNonCoherent)
      State.NonCoherent.insert(&F);
    uint64_t Size = DL.getTypeStoreSize(I.getType());
    At->MayBeWidened = State.Options.IsOptimized && Load->isSimple() &&
                       Size <= MaxVectorBytes && Size <= At->Alignment;
    if (At->MayBeWidened)
      findUsedBytes(*Load, Size, *At);
  } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
    check(I, Site::Store, Store->getPointerOperand(),
          Store->getValueOperand()->getType(), Store->getAlign());
  } else if (auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
    check(I, Site::Atomic, Update->getPointerOperand(), I.getType(),
          Update->getAlign());
  } else if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I)) {
    check(I, Site::Atomic, Swap->getPointerOperand(),
          Swap->getNewValOperand()->getType(), Swap->getAlign());
  } else if (auto *Range = dyn_cast<MemIntrinsic>(&I)) {
    if (auto *Copy = dyn_cast<MemTransferInst>(Range))
      check(I, Site::Load, Copy->getRawSource(), Range->getLength(),
            Copy->getSourceAlign().valueOrOne());
    check(I, Site::Store, Range->getRawDest(), Range->getLength(),
          Range->getDestAlign().valueOrOne());
  } else if (auto *Call = dyn_cast<CallBase>(&I)) {
    if (!isa<IntrinsicInst>(Call) && !Call->isInlineAsm() &&
        !isModelCall(*Call))
      passOrigins(*Call);
  }
}

void AccessChecker::run() {
  for (Argument &Parameter : F.args())
    if (Parameter.hasByValAttr() && isOnlyRead(Parameter))
      Unchanged.insert(&Parameter);
  SmallVector<Instruction *> Original(make_pointer_range(instructions(F)));
  for (Instruction *I : Original)
    visit(*I);
  while (!OpenPhis.empty()) {
    PHINode *Phi = OpenPhis.pop_back_val();
    auto *Beside = cast<PHINode>(Origins[Phi]);
    for (auto [Incoming, From] : zip(Phi->incoming_values(), Phi->blocks()))
      Beside->addIncoming(originOf(Incoming), From);
  }
}

void cudaclang::harness::cpu::checkAccesses(Lowering &State, Function &F) {
  AccessChecker(State, F).run();
}
