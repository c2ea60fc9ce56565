//===- Atomics.cpp - atomicAdd and its family, and __nv_atomic_* ----------===//
//
// The classic atomics are relaxed, and reach the device unless their name ends
// in _block or _system. The others state their order and scope.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "cudaclang/Transforms/Numerics/ScopedAtomics.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::dialect;

namespace {

/// In the order of the toolkit's __NV_THREAD_SCOPE_* constants.
enum class Scope { Thread, Block, Cluster, Device, System };

struct Atomic {
  Builder &B;
  Value *Address;
  Scope Reach;
  AtomicOrdering Order = AtomicOrdering::Monotonic;

  SyncScope::ID scopeID() const {
    static constexpr StringRef Names[] = {"block", "block", "cluster", "device",
                                          ""};
    return B.getContext().getOrInsertSyncScopeID(Names[int(Reach)]);
  }
  StringRef scopeText() const {
    static constexpr StringRef Names[] = {"cta", "cta", "cluster", "gpu",
                                          "sys"};
    return Names[int(Reach)];
  }

  Value *update(StringRef Operation, Value *Operand, bool IsSigned) const;
  Value *addVector(Value *Operand, StructType *Vector) const;
  /// Returns the old value and whether it was replaced.
  Value *compareExchange(Value *Expected, Value *Desired) const {
    return B.CreateAtomicCmpXchg(
        Address, Expected, Desired, {}, Order,
        AtomicCmpXchgInst::getStrongestFailureOrdering(Order), scopeID());
  }
};

} // namespace

/// \p Operation is PTX's name for it.
Value *Atomic::update(StringRef Operation, Value *Operand,
                      bool IsSigned) const {
  using RMW = AtomicRMWInst;
  Type *T = Operand->getType();
  auto Kind = StringSwitch<RMW::BinOp>(Operation)
                  .Case("add", T->isIntegerTy() ? RMW::Add : RMW::FAdd)
                  .Case("min", IsSigned ? RMW::Min : RMW::UMin)
                  .Case("max", IsSigned ? RMW::Max : RMW::UMax)
                  .Case("inc", RMW::UIncWrap)
                  .Case("dec", RMW::UDecWrap)
                  .Case("and", RMW::And)
                  .Case("or", RMW::Or)
                  .Case("xor", RMW::Xor)
                  .Default(RMW::Xchg);
  if (Kind == RMW::Xchg && T->isFloatTy())
    Operand = coerce(B, Operand, B.getInt32Ty());
  SyncScope::ID ID = Reach == Scope::System && !T->isIntegerTy(128)
                         ? B.getContext().getOrInsertSyncScopeID(SystemScope)
                         : scopeID();
  return B.CreateAtomicRMW(Kind, Address, Operand, {}, Order, ID);
}

/// \p Operand points to a float2 or float4.
Value *Atomic::addVector(Value *Operand, StructType *Vector) const {
  unsigned Count = Vector->getNumElements();
  SmallVector<Value *> Arguments = {
      coerce(B, Address, B.getPtrTy(NVPTXAS::ADDRESS_SPACE_GLOBAL))};
  for (unsigned I : seq(Count))
    Arguments.push_back(
        B.CreateLoad(B.getFloatTy(), B.CreateStructGEP(Vector, Operand, I)));
  Value *Old =
      callPTX(B,
              "atom.global." + scopeText() + ".add.v" + Twine(Count) + ".f32 " +
                  operandVector(0, Count) + ", [$" + Twine(Count) + "], " +
                  operandVector(Count + 1, Count) + ";",
              Vector->elements(), Arguments, Effects::Any);
  return B.CreateAggregateCast(Old, Vector);
}

/// The toolkit's atomicAdd and the like call functions named as in
/// __ullAtomicMin_block.
static Lowering findClassic(StringRef Name) {
  auto [Type, Rest] = Name.split("Atomic");
  auto [Written, Suffix] = Rest.split('_');
  if (!is_contained({"__i", "__u", "__us", "__ill", "__ll", "__ull", "__f",
                     "__d", "__f2", "__f4", "__u128"},
                    Type) ||
      !is_contained({"Add", "Exch", "Min", "Max", "Inc", "Dec", "And", "Or",
                     "Xor", "CAS"},
                    Written))
    return {};
  Scope Reach = Suffix.empty()      ? Scope::Device
                : Suffix == "block" ? Scope::Block
                                    : Scope::System;
  return
      [Reach, Operation = Written.lower(), IsSigned = Type.starts_with("__i"),
       InMemory = Type == "__u128"](Builder &B, CallInst &Call) -> Value * {
        SmallVector<Value *> Arguments = argumentsOf(Call);
        Atomic Access{B, Arguments[0], Reach};
        if (auto *Vector = dyn_cast<StructType>(Call.getType()))
          return Access.addVector(Arguments[1], Vector);
        if (InMemory)
          for (Value *&Operand : drop_end(drop_begin(Arguments)))
            Operand = B.CreateLoad(B.getInt128Ty(), Operand);
        Value *Old =
            Operation == "cas"
                ? B.CreateExtractValue(
                      Access.compareExchange(Arguments[1], Arguments[2]), 0)
                : Access.update(Operation, Arguments[1], IsSigned);
        return InMemory ? B.CreateStore(Old, Arguments.back()) : Old;
      };
}

/// An argument that is not a known constant gets the last, strongest meaning.
static unsigned choice(Value *V, unsigned Last) {
  auto *Known = dyn_cast<ConstantInt>(V);
  return Known ? Known->getLimitedValue(Last) : Last;
}

static AtomicOrdering orderOf(Value *V) {
  using O = AtomicOrdering;
  static constexpr O Orders[] = {O::Monotonic,      O::Acquire,
                                 O::Acquire,        O::Release,
                                 O::AcquireRelease, O::SequentiallyConsistent};
  return Orders[choice(V, std::size(Orders) - 1)];
}

static Scope scopeOf(Value *V) { return Scope(choice(V, int(Scope::System))); }

/// See __cudaclang/builtins.h for the arguments.
static Value *lowerOrdered(StringRef Operation, Builder &B, CallInst &Call) {
  SmallVector<Value *> Arguments = argumentsOf(Call);
  ScalarType Scalar(*Arguments.pop_back_val());
  Atomic Access{B, Arguments[0], scopeOf(Arguments.pop_back_val())};
  Access.Order = orderOf(Arguments.pop_back_val());
  Type *Bits = B.getIntNTy(Scalar.Bits);
  Operation.consume_front("fetch_");
  bool ByValue = Operation.consume_back("_n");
  auto Operand = [&](unsigned I) {
    return ByValue ? coerce(B, Arguments[I], Bits)
                   : B.CreateLoad(Bits, Arguments[I]);
  };
  auto Result = [&](Value *V) {
    return ByValue ? V : B.CreateStore(V, Arguments.back());
  };
  // An order that the operation cannot have is rounded up.
  auto OrderOr = [&](AtomicOrdering Natural) {
    return is_contained({AtomicOrdering::Monotonic, Natural}, Access.Order)
               ? Access.Order
               : AtomicOrdering::SequentiallyConsistent;
  };

  if (Operation == "load") {
    LoadInst *Load = B.CreateLoad(Bits, Access.Address);
    Load->setAtomic(OrderOr(AtomicOrdering::Acquire), Access.scopeID());
    return Result(Load);
  }
  if (Operation == "store") {
    B.CreateStore(Operand(1), Access.Address)
        ->setAtomic(OrderOr(AtomicOrdering::Release), Access.scopeID());
    return nullptr;
  }
  if (Operation == "exchange")
    return Result(Access.update("exch", Operand(1), /*IsSigned=*/false));
  if (Operation == "compare_exchange") {
    Access.Order =
        getMergedAtomicOrdering(Access.Order, orderOf(Arguments.back()));
    Value *Both =
        Access.compareExchange(B.CreateLoad(Bits, Arguments[1]), Operand(2));
    B.CreateStore(B.CreateExtractValue(Both, 0), Arguments[1]);
    return B.CreateExtractValue(Both, 1);
  }
  if (Operation == "sub")
    return Access.update("add",
                         Scalar.IsFloat ? B.CreateFNeg(Arguments[1])
                                        : B.CreateNeg(Arguments[1]),
                         Scalar.IsSigned);
  return Access.update(Operation, Arguments[1], Scalar.IsSigned);
}

Lowering dialect::findAtomic(StringRef Name) {
  if (!Name.consume_front("__nv_atomic_"))
    return findClassic(Name);
  // nvcc makes each fence sequentially consistent.
  if (Name == "thread_fence")
    return [](Builder &B, CallInst &Call) {
      return B.CreateFence(
          AtomicOrdering::SequentiallyConsistent,
          Atomic{B, nullptr, scopeOf(Call.getArgOperand(1))}.scopeID());
    };
  return [Name](Builder &B, CallInst &Call) {
    return lowerOrdered(Name, B, Call);
  };
}
