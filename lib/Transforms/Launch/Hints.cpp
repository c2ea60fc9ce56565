//===- Hints.cpp - Constants at a kernel's launch sites -------------------===//
//
// The device side cannot wait for the host module to be optimised, so this
// follows what Clang emits: variables that are written once, copies of them,
// and parameters on which all callers agree.
//
//===----------------------------------------------------------------------===//

#include "cudaclang/Transforms/Launch/Hints.h"
#include "Stubs.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace cudaclang;

namespace {

/// Creates no constants, so that several threads can read one module.
class ConstantTracer {
public:
  using Result = std::optional<APInt>;

  explicit ConstantTracer(const DataLayout &Layout) : Layout(Layout) {}
  Result value(const Value *V);
  Result memory(const Value *Pointer, int64_t Offset, unsigned Bits);

  /// What \p Each gives for every direct call of \p F, if that is one thing.
  static Result agreed(const Function &F,
                       function_ref<Result(const CallBase &)> Each);

private:
  Result arithmetic(const BinaryOperator &Operation);

  const DataLayout &Layout;
  unsigned Fuel = 200;
};

} // namespace

ConstantTracer::Result
ConstantTracer::agreed(const Function &F,
                       function_ref<Result(const CallBase &)> Each) {
  Result Common;
  for (const Use &U : F.uses()) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call || !Call->isCallee(&U) ||
        Call->getFunctionType() != F.getFunctionType())
      continue;
    Result Here = Each(*Call);
    if (!Here || (Common && !APInt::isSameValue(*Common, *Here)))
      return std::nullopt;
    Common = Here;
  }
  return Common;
}

ConstantTracer::Result
ConstantTracer::arithmetic(const BinaryOperator &Operation) {
  Result A = value(Operation.getOperand(0));
  Result B = A ? value(Operation.getOperand(1)) : std::nullopt;
  if (!B || (Operation.isIntDivRem() && !B->isStrictlyPositive()))
    return std::nullopt;
  switch (Operation.getOpcode()) {
  case Instruction::Add:
    return *A + *B;
  case Instruction::Sub:
    return *A - *B;
  case Instruction::Mul:
    return *A * *B;
  case Instruction::Shl:
    return A->shl(*B);
  case Instruction::SDiv:
    return A->sdiv(*B);
  case Instruction::UDiv:
    return A->udiv(*B);
  default:
    return std::nullopt;
  }
}

ConstantTracer::Result ConstantTracer::value(const Value *V) {
  if (!V->getType()->isIntegerTy() || Fuel == 0)
    return std::nullopt;
  --Fuel;
  unsigned Bits = V->getType()->getIntegerBitWidth();
  if (const auto *Number = dyn_cast<ConstantInt>(V))
    return Number->getValue();
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return agreed(*Parameter->getParent(), [&](const CallBase &Call) {
      return value(Call.getArgOperand(Parameter->getArgNo()));
    });
  if (const auto *Load = dyn_cast<LoadInst>(V))
    return Load->isSimple() ? memory(Load->getPointerOperand(), 0, Bits)
                            : std::nullopt;
  if (const auto *Operation = dyn_cast<BinaryOperator>(V))
    return arithmetic(*Operation);
  if (Result Source = isa<SExtInst, ZExtInst, TruncInst>(V)
                          ? value(cast<CastInst>(V)->getOperand(0))
                          : std::nullopt)
    return isa<SExtInst>(V) ? Source->sext(Bits) : Source->zextOrTrunc(Bits);
  return std::nullopt;
}

static bool constructsDim3(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee &&
         is_contained({"_ZN4dim3C1Ejjj", "_ZN4dim3C2Ejjj"}, Callee->getName());
}

ConstantTracer::Result ConstantTracer::memory(const Value *Pointer,
                                              int64_t Offset, unsigned Bits) {
  auto Strip = [&](const Value *&V) {
    APInt Bytes(Layout.getIndexTypeSizeInBits(V->getType()), 0);
    V = V->stripAndAccumulateConstantOffsets(Layout, Bytes, true);
    return Bytes.getSExtValue();
  };
  Offset += Strip(Pointer);
  if (!isa<AllocaInst>(Pointer) || Fuel == 0)
    return std::nullopt;
  --Fuel;

  Result Found;
  unsigned Writers = 0;
  SmallVector<const Use *> Uses(make_pointer_range(Pointer->uses()));
  while (!Uses.empty()) {
    const Use &U = *Uses.pop_back_val();
    const auto *User = cast<Instruction>(U.getUser());
    const Value *Base = U.get();
    int64_t Into = Offset - Strip(Base);
    const auto *Call = dyn_cast<CallBase>(User);
    if (const auto *GEP = dyn_cast<GetElementPtrInst>(User);
        GEP && GEP->hasAllConstantIndices()) {
      append_range(Uses, make_pointer_range(GEP->uses()));
    } else if (const auto *Store = dyn_cast<StoreInst>(User)) {
      // A stub stores each argument's address, for the runtime to read.
      if (U.getOperandNo() == 1 && Into == 0 && ++Writers)
        Found = value(Store->getValueOperand());
    } else if (const auto *Copy = dyn_cast<MemCpyInst>(User)) {
      if (U.getOperandNo() == 0 && ++Writers)
        Found = memory(Copy->getRawSource(), Into, Bits);
    } else if (Call && constructsDim3(*Call) && Into >= 0 && Into < 12) {
      ++Writers;
      Found = value(Call->getArgOperand(1 + Into / 4));
    } else if (!isa<LoadInst>(User) && !User->isLifetimeStartOrEnd()) {
      return std::nullopt;
    }
  }
  return Writers == 1 && Found && (!Bits || Found->getBitWidth() == Bits)
             ? Found
             : std::nullopt;
}

/// The memory from which the block size of the launch at \p Call was read.
static const Value *findBlockSize(const CallBase &Call) {
  constexpr unsigned MaxBlocks = 16;
  const BasicBlock *Block = Call.getParent();
  for (unsigned Steps = 0; Block && Steps < MaxBlocks; ++Steps) {
    Block = Block->getUniquePredecessor();
    if (!Block)
      break;
    for (const Instruction &I : reverse(*Block))
      if (const auto *Push = dyn_cast<CallBase>(&I);
          Push &&
          Push->getCalledOperand()->getName() == "__cudaPushCallConfiguration")
        // Grid and block each take one or two operands, by the platform's ABI.
        return getLoadStorePointerOperand(
            Push->getArgOperand(Push->arg_size() / 2 - 1));
  }
  return nullptr;
}

LaunchHints cudaclang::collectLaunchHints(const Module &Host) {
  const DataLayout &Layout = Host.getDataLayout();
  LaunchHints All;
  for (const auto &[Name, Found] : findStubs(Host)) {
    KernelHints &Hints = All[Name];
    for (auto [Axis, Size] : enumerate(Hints.BlockSize))
      if (auto Common = ConstantTracer::agreed(
              *Found.Function, [&, Axis = Axis](const CallBase &Call) {
                const Value *Block = findBlockSize(Call);
                return Block
                           ? ConstantTracer(Layout).memory(Block, Axis * 4, 32)
                           : std::nullopt;
              }))
        Size = Common->getZExtValue();

    // The stub fills its array of pointers to the arguments in order.
    const CallInst *Launch = findLaunch(*Found.Function);
    const Value *Array =
        Launch ? Launch->getArgOperand(Launch->arg_size() - 3) : nullptr;
    for (const Instruction &I : instructions(*Found.Function)) {
      const auto *Store = dyn_cast<StoreInst>(&I);
      const Value *Slot = Store ? Store->getPointerOperand() : nullptr;
      if (const auto *GEP = dyn_cast_or_null<GetElementPtrInst>(Slot))
        Slot = GEP->getPointerOperand();
      if (!Slot || Slot != Array)
        continue;
      auto Constant =
          ConstantTracer(Layout).memory(Store->getValueOperand(), 0, 0);
      Hints.Arguments.push_back(Constant ? Constant->trySExtValue()
                                         : std::nullopt);
    }
  }
  return All;
}
