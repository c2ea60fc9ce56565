//===- LowerOperations.cpp - The GPU's operations on the host -------------===//

#include "Lowering.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "cudaclang/Transforms/FastPaths/GuardMarker.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;
using namespace cudaclang::harness::cpu;

namespace {

/// Lowers a call of llvm.nvvm.*, going by the words of its name. Each function
/// returns the value that replaces the call, or null if it has none.
class TargetCall {
public:
  TargetCall(Lowering &State, CallInst &Call, StringRef Name)
      : State(State), Call(Call), B(&Call), Operands(Call.args()) {
    Name.split(Words, '.');
  }

  Value *lower();

private:
  Value *lowerRegister(StringRef Name, StringRef Part);
  Value *lowerBarrier();
  Value *lowerWarpOperation();
  /// Gives the value and predicate of a warp operation the type of the call.
  Value *unpack(Value *Result);
  Value *field(uint64_t Offset) {
    return B.CreateLoad(B.getInt32Ty(), State.threadField(B, Offset));
  }
  bool has(StringRef Word) const { return is_contained(Words, Word); }

  Lowering &State;
  CallInst &Call;
  Builder B;
  SmallVector<Value *> Operands;
  SmallVector<StringRef> Words;
};

} // namespace

Value *TargetCall::lowerRegister(StringRef Name, StringRef Part) {
  auto Triple = StringSwitch<std::optional<uint64_t>>(Name)
                    .Case("tid", offsetof(ThreadState, ThreadIndex))
                    .Case("ntid", offsetof(ThreadState, BlockSize))
                    .Case("ctaid", offsetof(ThreadState, BlockIndex))
                    .Case("nctaid", offsetof(ThreadState, GridSize))
                    .Default(std::nullopt);
  if (size_t Axis = StringRef("xyz").find(Part); Triple && Axis < 3)
    return field(*Triple + Axis * sizeof(uint32_t));
  if (Name == "warpsize")
    return B.getInt32(WarpSize);
  if (Name == "laneid")
    return field(offsetof(ThreadState, Lane));
  if (Name == "warpid")
    return field(offsetof(ThreadState, Warp));
  if (Name == "dynamic_smem_size")
    return field(offsetof(ThreadState, DynamicSharedBytes));
  if (Name == "clock" || Name == "clock64" || Name == "globaltimer")
    return B.CreateTrunc(State.call(B, runtime::nanoseconds), Call.getType());
  if (Name != "lanemask")
    return nullptr;

  Value *Own = B.CreateShl(B.getInt32(1), field(offsetof(ThreadState, Lane)));
  Value *Below = B.CreateSub(Own, B.getInt32(1));
  if (Part == "eq")
    return Own;
  Value *Mask = Part == "le" || Part == "gt" ? B.CreateOr(Own, Below) : Below;
  return Part.starts_with("g") ? B.CreateNot(Mask) : Mask;
}

Value *TargetCall::lowerBarrier() {
  BarrierKind Kind = has("arrive") ? BarrierKind::Arrive
                     : has("popc") ? BarrierKind::Count
                     : has("and")  ? BarrierKind::And
                     : has("or")   ? BarrierKind::Or
                                   : BarrierKind::Sync;
  State.Suspending.insert(Call.getFunction());
  Value *Zero = B.getInt32(0);
  return unpack(
      State.call(B, runtime::barrier, State.thread(B), &State.addSite(Call),
                 Kind, Operands[0], has("count") ? Operands[1] : Zero,
                 has("red") ? Operands.back() : Zero, has("aligned")));
}

Value *TargetCall::unpack(Value *Result) {
  Type *Wanted = Call.getType();
  if (Wanted->isVoidTy())
    return Result;
  Type *First = Wanted->isStructTy() ? Wanted->getStructElementType(0) : Wanted;
  Value *Low = B.CreateBitCast(
      B.CreateTrunc(Result, B.getIntNTy(First->getScalarSizeInBits())), First);
  if (First == Wanted)
    return Low;
  Value *Pair = B.CreateInsertValue(PoisonValue::get(Wanted), Low, 0);
  return B.CreateInsertValue(
      Pair, B.CreateTrunc(B.CreateLShr(Result, 32), B.getInt1Ty()), 1);
}

Value *TargetCall::lowerWarpOperation() {
  std::string Name = join(ArrayRef(Words).take_front(3), ".");
  auto Kind = StringSwitch<std::optional<WarpKind>>(Name)
                  .Case("bar.warp.sync", WarpKind::Sync)
                  .Case("activemask", WarpKind::ActiveMask)
                  .Case("shfl.sync.idx", WarpKind::ShuffleIndex)
                  .Case("shfl.sync.up", WarpKind::ShuffleUp)
                  .Case("shfl.sync.down", WarpKind::ShuffleDown)
                  .Case("shfl.sync.bfly", WarpKind::ShuffleButterfly)
                  .Case("vote.all.sync", WarpKind::All)
                  .Case("vote.any.sync", WarpKind::Any)
                  .Case("vote.uni.sync", WarpKind::Uniform)
                  .Case("vote.ballot.sync", WarpKind::Ballot)
                  .Case("match.any.sync", WarpKind::MatchAny)
                  .Case("match.all.sync", WarpKind::MatchAll)
                  .Case("redux.sync.add", WarpKind::Add)
                  .Case("redux.sync.min", WarpKind::Min)
                  .Case("redux.sync.max", WarpKind::Max)
                  .Case("redux.sync.umin", WarpKind::UnsignedMin)
                  .Case("redux.sync.umax", WarpKind::UnsignedMax)
                  .Case("redux.sync.and", WarpKind::And)
                  .Case("redux.sync.or", WarpKind::Or)
                  .Case("redux.sync.xor", WarpKind::Xor)
                  .Default(std::nullopt);
  if (!Kind)
    return nullptr;

  // The operands are a mask, a value, a source lane and a clamp, or the first
  // few of them; only a reduction has its mask last.
  if (Words[0] == "redux")
    std::swap(Operands[0], Operands[1]);
  Operands.resize(4, B.getInt32(~0u));
  if (Operands[1]->getType()->isFloatTy())
    Operands[1] = B.CreateBitCast(Operands[1], B.getInt32Ty());
  State.Suspending.insert(Call.getFunction());
  return unpack(State.call(B, runtime::warpOperation, State.thread(B),
                           &State.addSite(Call), *Kind, Operands[0],
                           Operands[1], Operands[2], Operands[3]));
}

Value *TargetCall::lower() {
  StringRef First = Words[0];
  if (First == "read" && Words.size() > 3)
    return lowerRegister(Words[3], Words.back());
  if (First == "barrier" && has("cta"))
    return lowerBarrier();
  if (First == "move")
    return Operands[0];
  if (First == "membar")
    return B.CreateFence(AtomicOrdering::SequentiallyConsistent);
  if (First == "exit") {
    State.Suspending.insert(Call.getFunction());
    return State.call(B, runtime::exitThread, State.thread(B));
  }
  // Hints, and waits for an earlier launch, of which there is none.
  if (is_contained({"nanosleep", "prefetch", "prefetchu", "griddepcontrol"},
                   First))
    return &Call;
  if (First == "isspacep" && Words.size() == 2) {
    unsigned Space = StringSwitch<unsigned>(Words[1])
                         .Case("shared", SharedSpace)
                         .Case("const", ConstantSpace)
                         .Case("local", LocalSpace)
                         .Default(GlobalSpace);
    return B.CreateICmpEQ(State.call(B, runtime::spaceOfAddress,
                                     State.thread(B),
                                     State.addressOf(B, Operands[0])),
                          B.getInt32(Space));
  }
  if (Value *Result = lowerWarpOperation())
    return Result;
  return lowerArithmetic(State, B, Words, Operands, Call.getType());
}

static void replace(Instruction &Old, Value *New) {
  if (!Old.use_empty())
    Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

/// What users know an intrinsic as.
static std::string describeIntrinsic(StringRef Name) {
  StringRef Family = Name.drop_front(strlen("llvm.nvvm.")).split('.').first;
  StringRef Feature =
      StringSwitch<StringRef>(Family)
          .Cases({"wmma", "mma", "wgmma", "tcgen05", "ldmatrix", "stmatrix"},
                 "tensor cores")
          .Cases({"tex", "tld4", "txq", "texsurf"}, "textures")
          .Cases({"suld", "sust", "suq"}, "surfaces")
          .Cases({"cp", "mbarrier"}, "asynchronous copies")
          .Default(Name.contains("cluster") ? "clusters" : "this operation");
  return (Feature + " (" + Name + ")").str();
}

static void checkAssumption(Lowering &State, AssumeInst &Call) {
  Builder B(&Call);
  Value *Holds = Call.getArgOperand(0);
  for (unsigned Index : seq(Call.getNumOperandBundles())) {
    OperandBundleUse Fact = Call.getOperandBundleAt(Index);
    if (Fact.getTagName() != "align" || Fact.Inputs.size() != 2)
      continue;
    Value *Alignment = B.CreateZExtOrTrunc(Fact.Inputs[1], B.getInt64Ty());
    Holds =
        B.CreateAnd(Holds, B.CreateIsNull(B.CreateURem(
                               State.addressOf(B, Fact.Inputs[0]), Alignment)));
  }
  State.require(Call, Holds, "what the code assumes here is false");
}

/// Lowers those of LLVM's own intrinsics that would act otherwise on the host.
static void lowerCommonIntrinsic(Lowering &State, IntrinsicInst &Call) {
  Builder B(&Call);
  auto Become = [&](Intrinsic::ID Other) {
    replace(Call, B.CreateIntrinsic(Other, Call.getType(),
                                    SmallVector<Value *>(Call.args())));
  };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::fmuladd:
    return Become(Intrinsic::fma);
  // On a GPU, -0 is less than +0.
  case Intrinsic::minnum:
    return Become(Intrinsic::minimumnum);
  case Intrinsic::maxnum:
    return Become(Intrinsic::maximumnum);
  case Intrinsic::assume:
    if (State.Options.Checks)
      checkAssumption(State, cast<AssumeInst>(Call));
    return replace(Call, nullptr);
  case Intrinsic::trap:
  case Intrinsic::debugtrap:
    State.require(Call, B.getFalse(), "the kernel trapped");
    return replace(Call, nullptr);
  case Intrinsic::lifetime_start:
  case Intrinsic::lifetime_end:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::prefetch:
    return replace(Call, nullptr);
  case Intrinsic::vastart:
    return State.refuse(Call, "variadic functions");
  default:
    return;
  }
}

static void lowerCall(Lowering &State, CallInst &Call) {
  if (auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    if (lowerAssembly(State, Call))
      return replace(Call, nullptr);
    SmallVector<StringRef> Words;
    SplitString(Assembly->getAsmString(), Words);
    std::string Text = join(Words, " ").substr(0, 72);
    bool IsTexture = Text.find("tex.") != std::string::npos;
    return State.refuse(Call, Twine(IsTexture ? "textures, or any " : "") +
                                  "inline PTX (\"" + Text + "\")");
  }
  auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  if (!Callee || !Callee->isDeclaration())
    return;

  Builder B(&Call);
  StringRef Name = Callee->getName();
  if (StringRef Rest = Name;
      Callee->isIntrinsic() && Rest.consume_front("llvm.nvvm.")) {
    if (Value *Result = TargetCall(State, Call, Rest).lower())
      return replace(Call, Result);
    return State.refuse(Call, describeIntrinsic(Name));
  }
  if (auto *Common = dyn_cast<IntrinsicInst>(&Call);
      Common && Common->getIntrinsicID() && !Callee->isTargetIntrinsic())
    return lowerCommonIntrinsic(State, *Common);

  auto Text = [&](unsigned Index) {
    return B.CreateIntToPtr(State.addressOf(B, Call.getArgOperand(Index)),
                            B.getPtrTy());
  };
  if (Name == "vprintf" && Call.arg_size() == 2)
    return replace(
        Call, State.call(B, runtime::print, State.thread(B), Text(0), Text(1)));
  if (Name == "__assertfail" && Call.arg_size() == 5)
    return replace(Call, State.call(B, runtime::failAssertion, State.thread(B),
                                    &State.addSite(Call), Text(0)));
  State.refuse(Call, "the external function '" + sourceName(Name) + "'");
}

/// The host traps where a GPU gives some value.
static void guardDivision(Lowering &State, Instruction &I) {
  Value *Divisor = I.getOperand(1);
  if (auto *Known = dyn_cast<ConstantInt>(Divisor);
      Known && !Known->isZero() && !Known->isMinusOne())
    return;
  Builder B(&I);
  Type *Type = I.getType();
  Value *Traps = B.CreateIsNull(Divisor);
  if (State.Options.Checks)
    State.require(
        I, B.CreateNot(Type->isVectorTy() ? B.CreateOrReduce(Traps) : Traps),
        "integer division by zero");
  if (I.getOpcode() == Instruction::SDiv ||
      I.getOpcode() == Instruction::SRem) {
    Constant *Least = ConstantInt::get(
        Type, APInt::getSignedMinValue(Type->getScalarSizeInBits()));
    Traps = B.CreateOr(
        Traps,
        B.CreateAnd(B.CreateICmpEQ(I.getOperand(0), Least),
                    B.CreateICmpEQ(Divisor, Constant::getAllOnesValue(Type))));
  }
  I.setOperand(1, B.CreateSelect(Traps, ConstantInt::get(Type, 1), Divisor));
}

/// A GPU clamps the count of a shift, where the host wraps it.
static void clampShift(Instruction &I) {
  Value *Count = I.getOperand(1);
  if (isa<Constant>(Count))
    return;
  Builder B(&I);
  Constant *Most =
      ConstantInt::get(I.getType(), I.getType()->getScalarSizeInBits() - 1);
  Value *Fits = B.CreateICmpULE(Count, Most);
  I.setOperand(1, B.CreateSelect(Fits, Count, Most));
  if (I.getOpcode() != Instruction::AShr)
    I.setOperand(0, B.CreateSelect(Fits, I.getOperand(0),
                                   Constant::getNullValue(I.getType())));
}

static void lowerInstruction(Lowering &State, Instruction &I) {
  Builder B(&I);
  if (isa<FPMathOperator>(I))
    I.copyFastMathFlags(FastMathFlags());
  if (I.isAtomic())
    setAtomicSyncScopeID(&I, SyncScope::System);
  if (I.getType()->isPointerTy() && spaceOf(&I) == ClusterSpace)
    State.refuse(I, "the shared memory of a cluster");
  if (isa<AllocaInst>(I) && spaceOf(&I) != GenericSpace)
    State.refuse(I, "an alloca outside the generic address space");

  if (auto *Call = dyn_cast<CallInst>(&I)) {
    lowerCall(State, *Call);
  } else if (I.isIntDivRem()) {
    guardDivision(State, I);
  } else if (I.isShift()) {
    clampShift(I);
  } else if (isa<FPToSIInst, FPToUIInst>(I)) {
    // A GPU saturates, to no fewer than 32 bits.
    Type *Wide = I.getType()->getWithNewBitWidth(
        std::max(I.getType()->getScalarSizeInBits(), 32u));
    Value *Result = B.CreateIntrinsic(
        Wide,
        isa<FPToSIInst>(I) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
        I.getOperand(0));
    replace(I, B.CreateTrunc(Result, I.getType()));
  } else if (isa<UnreachableInst>(I)) {
    State.require(I, B.getFalse(), "reached code that was to be unreachable");
  } else if (auto *Branch = dyn_cast<BranchInst>(&I);
             Branch && Branch->isConditional() &&
             Branch->hasMetadata(GuardMetadata)) {
    State.call(B, runtime::noteGuard, State.thread(B),
               B.CreateXor(Branch->getCondition(), !isFastWhenTrue(*Branch)));
  }
}

void cpu::lowerOperations(Lowering &State, Function &F) {
  if (!F.isDeclaration() &&
      F.getDenormalMode(APFloat::IEEEsingle()) != DenormalMode::getIEEE())
    State.refuse(F.front().back(), "arithmetic that flushes denormals");
  SmallVector<Instruction *> Original(make_pointer_range(instructions(F)));
  for (Instruction *I : Original)
    lowerInstruction(State, *I);
}
