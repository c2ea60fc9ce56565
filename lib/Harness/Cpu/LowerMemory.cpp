//===- LowerMemory.cpp - Variables and address spaces on the host ---------===//

#include "../Failure.h"
#include "Lowering.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Scalar/ScalarizeMaskedMemIntrin.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;
using namespace cudaclang::harness::cpu;

/// Between the variables of one window, so that an overrun hits nothing.
static constexpr uint64_t Margin = Array::Alignment;
static constexpr uint64_t MaxWindowBytes = 1 << 30;

/// The instruction for llvm.nvvm.atomic.<Operation>.gen, which has a scope.
static Value *exposeAtomic(Builder &B, StringRef Operation, CallInst &Call) {
  constexpr auto Relaxed = AtomicOrdering::Monotonic;
  Value *Pointer = Call.getArgOperand(0), *Operand = Call.getArgOperand(1);
  if (Operation == "cas")
    return B.CreateExtractValue(B.CreateAtomicCmpXchg(Pointer, Operand,
                                                      Call.getArgOperand(2), {},
                                                      Relaxed, Relaxed),
                                0);
  auto Kind =
      StringSwitch<AtomicRMWInst::BinOp>(Operation)
          .Case("add", Operand->getType()->isIntegerTy() ? AtomicRMWInst::Add
                                                         : AtomicRMWInst::FAdd)
          .Case("and", AtomicRMWInst::And)
          .Case("or", AtomicRMWInst::Or)
          .Case("xor", AtomicRMWInst::Xor)
          .Case("min", AtomicRMWInst::Min)
          .Case("max", AtomicRMWInst::Max)
          .Case("inc", AtomicRMWInst::UIncWrap)
          .Case("dec", AtomicRMWInst::UDecWrap)
          .Default(AtomicRMWInst::Xchg);
  return B.CreateAtomicRMW(Kind, Pointer, Operand, {}, Relaxed);
}

static Value *exposeAccess(IntrinsicInst &Call) {
  Builder B(&Call);
  StringRef Name = Call.getCalledFunction()->getName();
  if (Name.consume_front("llvm.nvvm.atomic."))
    return exposeAtomic(B, Name.split('.').first, Call);
  if (Name.starts_with("llvm.nvvm.ldu."))
    return B.CreateAlignedLoad(
        Call.getType(), Call.getArgOperand(0),
        cast<ConstantInt>(Call.getArgOperand(1))->getMaybeAlignValue());
  if (Call.getIntrinsicID() == Intrinsic::nvvm_internal_addrspace_wrap)
    return B.CreateAddrSpaceCast(Call.getArgOperand(0), Call.getType());
  return nullptr;
}

void cpu::exposeAccesses(Module &M) {
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });

  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    ScalarizeMaskedMemIntrinPass().run(F, Analyses);
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Call = dyn_cast<IntrinsicInst>(&I))
        if (Value *Plain = exposeAccess(*Call)) {
          Call->replaceAllUsesWith(Plain);
          Call->eraseFromParent();
        }
  }
  // A cast needs the base of a window, which a constant cannot load.
  SetVector<Constant *> Expressions;
  auto AddOperands = [&](User &U) {
    for (Value *Operand : U.operands())
      if (isa<ConstantExpr, ConstantAggregate>(Operand))
        Expressions.insert(cast<Constant>(Operand));
  };
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      AddOperands(I);
  for (size_t Next = 0; Next != Expressions.size(); ++Next)
    AddOperands(*Expressions[Next]);
  Expressions.remove_if([](Constant *C) { return !isa<ConstantExpr>(C); });
  convertUsersOfConstantsToInstructions(Expressions.getArrayRef(), nullptr,
                                        /*RemoveDeadConstants=*/true,
                                        /*IncludeSelf=*/true);
}

/// The name that messages give \p G.
static std::string describe(const GlobalVariable &G, unsigned Space) {
  std::string Name = sourceName(G.getName());
  // A variable in a function is known well enough without the function.
  size_t Local = Name.rfind(")::");
  if (Local != std::string::npos)
    Name.erase(0, Local + 3);
  return formatv("{0} variable '{1}'", spaceName(Space), Name);
}

Error cpu::placeVariables(Lowering &State, Module &M) {
  Layout &Result = State.Result;
  auto Allocate = [&](uint64_t Size, uint64_t &Address) -> Error {
    Expected<Array> Memory = Array::create({}, Size);
    if (!Memory)
      return Memory.takeError();
    Address = reinterpret_cast<uint64_t>(Memory->data());
    Result.Storage.push_back(std::move(*Memory));
    return Error::success();
  };

  uint64_t SharedEnd = WindowStart, ConstantEnd = WindowStart;
  for (GlobalVariable &G : M.globals()) {
    unsigned Space = Lowering::isWindowed(G.getAddressSpace())
                         ? G.getAddressSpace()
                         : unsigned(GlobalSpace);
    State.Variables[&G] = Result.Variables.size();
    ModuleVariable &Next = Result.Variables.emplace_back();
    Next.Symbol = G.getName();
    Next.Reach = {describe(G, Space), Space};
    Next.IsDynamic = Space == SharedSpace && G.isDeclaration();
    if (Next.IsDynamic)
      continue;
    if (G.isDeclaration() || Space == LocalSpace)
      return failure("the CPU back end cannot run the {0}{1}", Next.Reach.Name,
                     G.isDeclaration() ? ", which is not defined here" : "");

    Next.Reach.Size = M.getDataLayout().getTypeAllocSize(G.getValueType());
    if (Space == GlobalSpace) {
      if (Error E = Allocate(Next.Reach.Size, Next.Begin))
        return within(Next.Reach.Name, std::move(E));
      continue;
    }
    // No more aligned than it asks to be, so that assuming more shows.
    uint64_t Alignment = std::min<uint64_t>(
        M.getDataLayout().getPreferredAlign(&G).value(), Array::Alignment);
    uint64_t &End = Space == SharedSpace ? SharedEnd : ConstantEnd;
    Next.Begin = alignTo(End, Alignment);
    End = SaturatingAdd(Next.Begin, Next.Reach.Size, Margin);
    if (End > MaxWindowBytes ||
        (Space == ConstantSpace && Next.Reach.Size > MaxConstantBytes))
      return failure("the {0} has {1} bytes, of at most {2}", Next.Reach.Name,
                     Next.Reach.Size,
                     Space == SharedSpace ? MaxStaticSharedBytes
                                          : MaxConstantBytes);
  }

  if (Error E = Allocate(ConstantEnd, Result.ConstantBase))
    return E;
  Result.DynamicSharedOffset = alignTo(SharedEnd, Array::Alignment);
  for (ModuleVariable &Next : Result.Variables)
    if (Next.IsDynamic)
      Next.Begin = Result.DynamicSharedOffset;
    else if (Next.Reach.Space == ConstantSpace)
      Next.Begin += Result.ConstantBase;
  return Error::success();
}

bool Lowering::isWindowed(unsigned Space) {
  return Space == SharedSpace || Space == ConstantSpace || Space == LocalSpace;
}

Value *Lowering::windowBase(Builder &B, Type *PointerType) {
  unsigned Space = PointerType->getPointerAddressSpace();
  Value *Base = B.getInt64(Result.ConstantBase);
  if (Space != ConstantSpace)
    Base = B.CreateLoad(B.getInt64Ty(),
                        threadField(B, Space == SharedSpace
                                           ? offsetof(ThreadState, SharedBase)
                                           : offsetof(ThreadState, LocalBase)));
  auto *Vector = dyn_cast<VectorType>(PointerType);
  return Vector ? B.CreateVectorSplat(Vector->getElementCount(), Base) : Base;
}

static Type *integerFor(Builder &B, Type *PointerType) {
  return B.GetInsertBlock()->getDataLayout().getIntPtrType(PointerType);
}

Value *Lowering::addressOf(Builder &B, Value *Pointer) {
  Type *Type = Pointer->getType();
  Value *Bits = B.CreateZExt(B.CreatePtrToInt(Pointer, integerFor(B, Type)),
                             Type->getWithNewType(B.getInt64Ty()));
  return isWindowed(Type->getPointerAddressSpace())
             ? B.CreateAdd(windowBase(B, Type), Bits)
             : Bits;
}

Value *Lowering::pointerTo(Builder &B, Value *Address, Type *Type) {
  if (isWindowed(Type->getPointerAddressSpace()))
    Address = B.CreateSub(Address, windowBase(B, Type));
  return B.CreateIntToPtr(B.CreateTrunc(Address, integerFor(B, Type)), Type);
}

/// Makes operand \p Index of \p I a generic pointer.
static void makeGeneric(Lowering &State, Instruction &I, unsigned Index) {
  Builder B(&I);
  if (Value *Pointer = I.getOperand(Index); spaceOf(Pointer) != GenericSpace)
    I.setOperand(Index,
                 B.CreateIntToPtr(State.addressOf(B, Pointer), B.getPtrTy()));
}

static void lowerInstruction(Lowering &State, Instruction &I) {
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(I)) {
    makeGeneric(State, I, 0);
  } else if (isa<StoreInst>(I)) {
    makeGeneric(State, I, 1);
  } else if (auto *Call = dyn_cast<MemIntrinsic>(&I)) {
    SmallVector<Type *> Types;
    for (unsigned Index : seq(isa<MemTransferInst>(Call) ? 2u : 1u)) {
      makeGeneric(State, I, Index);
      Types.push_back(I.getOperand(Index)->getType());
    }
    Types.push_back(Call->getLength()->getType());
    Call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
        I.getModule(), Call->getIntrinsicID(), Types));
  } else if (isa<AddrSpaceCastInst>(I)) {
    Builder B(&I);
    I.replaceAllUsesWith(
        State.pointerTo(B, State.addressOf(B, I.getOperand(0)), I.getType()));
    I.eraseFromParent();
  }
}

namespace {

/// Gives the value of a cast of a variable's address in an initialiser.
class CastFolder final : public ValueMaterializer {
public:
  CastFolder(const Lowering &State, const DataLayout &DL)
      : State(State), DL(DL) {}

  Value *materialize(Value *V) override {
    auto *Cast = dyn_cast<AddrSpaceCastOperator>(V);
    if (!Cast || spaceOf(Cast) != GenericSpace)
      return nullptr;
    Value *Pointer = Cast->getPointerOperand();
    APInt Offset(DL.getIndexTypeSizeInBits(Pointer->getType()), 0);
    auto Found = State.Variables.find(
        Pointer->stripAndAccumulateConstantOffsets(DL, Offset, true));
    if (Found == State.Variables.end())
      return nullptr;
    uint64_t Address =
        State.Result.Variables[Found->second].Begin + Offset.getSExtValue();
    return ConstantExpr::getIntToPtr(
        ConstantInt::get(DL.getIntPtrType(V->getType()), Address),
        V->getType());
  }

private:
  const Lowering &State;
  const DataLayout &DL;
};

} // namespace

void cpu::lowerAddressSpaces(Lowering &State, Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      lowerInstruction(State, I);

  // The model owns the variables' memory. The module keeps their first values,
  // since only the linker knows the addresses of functions among them.
  SmallVector<GlobalVariable *> Variables(make_pointer_range(M.globals()));
  CastFolder Folder(State, M.getDataLayout());
  for (auto [G, Place] : zip(Variables, State.Result.Variables)) {
    if (Place.Reach.Space == SharedSpace ||
        G->getInitializer()->isNullValue() ||
        isa<UndefValue>(G->getInitializer()))
      continue;
    ValueToValueMapTy Same;
    Place.Image = "image." + utostr(State.Variables[G]);
    new GlobalVariable(
        M, G->getValueType(), /*isConstant=*/true, GlobalValue::ExternalLinkage,
        MapValue(G->getInitializer(), Same, RF_None, nullptr, &Folder),
        Place.Image);
  }
  for (auto [G, Place] : zip(Variables, State.Result.Variables)) {
    uint64_t Base =
        Place.Reach.Space == ConstantSpace ? State.Result.ConstantBase : 0;
    G->replaceAllUsesWith(ConstantExpr::getIntToPtr(
        ConstantInt::get(M.getDataLayout().getIntPtrType(G->getType()),
                         Place.Begin - Base),
        G->getType()));
    G->eraseFromParent();
  }
}
