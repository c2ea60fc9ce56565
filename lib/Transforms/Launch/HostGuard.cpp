//===- HostGuard.cpp - The guard that a launch stub evaluates -------------===//

#include "HostGuard.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace cudaclang;
using runtime::Box;
using runtime::Geometry;
using runtime::Verdict;

HostGuard::HostGuard(const llvm::Function &Kernel, StringRef Name)
    : Builder(Kernel.getContext()), Kernel(Kernel),
      Holder("guard", Kernel.getContext()) {
  // Offsets into by-value arguments are the same on both sides.
  Holder.setDataLayout(Kernel.getDataLayout());
  Type *Pointer = Builder.getPtrTy();
  Function =
      Function::Create(FunctionType::get(Builder.getVoidTy(),
                                         {Pointer, Pointer, Pointer}, false),
                       GlobalValue::ExternalLinkage, Name, Holder);
  Function->setDoesNotThrow();
  Builder.SetInsertPoint(BasicBlock::Create(Kernel.getContext(), "", Function));
  Common = Independent = Builder.getTrue();
  Usable = Builder.getInt32(0);
  Extents.fill(Builder.getInt32(1));
}

Value *HostGuard::argument(unsigned Number) {
  Type *Pointer = Builder.getPtrTy();
  Value *Address = Builder.CreateLoad(
      Pointer,
      Builder.CreateConstGEP1_32(Pointer, Function->getArg(0), Number));
  const Argument &Parameter = *Kernel.getArg(Number);
  if (Parameter.hasByValAttr())
    return Builder.CreateAddrSpaceCast(Address, Parameter.getType());
  return Builder.CreateAlignedLoad(Parameter.getType(), Address, Align(1));
}

Value *HostGuard::size(Coordinate C) {
  assert(!C.isIndex() && "an index is not uniform");
  if (C.What == Coordinate::Extent)
    return Extents[C.Axis];
  size_t Offset = C.What == Coordinate::GridSize ? offsetof(Geometry, Grid)
                                                 : offsetof(Geometry, Block);
  return Builder.CreateLoad(
      Builder.getInt32Ty(),
      Builder.CreatePtrAdd(
          Function->getArg(1),
          Builder.getInt64(Offset + C.Axis * sizeof(uint32_t))));
}

void HostGuard::setExtent(unsigned Axis, Value *Count) {
  // The margin lets a variant round indices up to whole blocks of tiles.
  constexpr uint64_t MaxExtent = INT32_MAX - (1 << 20);
  require(Builder.CreateICmpULT(Builder.CreateSub(Count, Builder.getInt64(1)),
                                Builder.getInt64(MaxExtent)));
  Extents[Axis] = Builder.CreateTrunc(Count, Builder.getInt32Ty());
}

GuardBox HostGuard::everything() {
  GuardBox All;
  All.MostAlong.fill(Interval::Infinity);
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    All.Begin[Axis] = Builder.getInt64(0);
    All.End[Axis] = Builder.CreateZExt(Extents[Axis], Builder.getInt64Ty());
  }
  return All;
}

void HostGuard::require(Value *Condition) {
  Common = Builder.CreateAnd(Condition, Common);
}

void HostGuard::requireToRegroup(Value *Condition) {
  Independent = Builder.CreateAnd(Condition, Independent);
}

void HostGuard::addVariant(Value *Condition) {
  Value *Bit = Builder.CreateZExt(Condition, Builder.getInt32Ty());
  Usable = Builder.CreateOr(Builder.CreateShl(Bit, NumVariants++), Usable);
}

std::string HostGuard::finish(const GuardBox &Live, const GuardBox &Core,
                              Value *Trips) {
  auto Store = [&](size_t Offset, Value *V) {
    Builder.CreateStore(
        Builder.CreateZExtOrTrunc(V, Builder.getInt32Ty()),
        Builder.CreatePtrAdd(Function->getArg(2), Builder.getInt64(Offset)));
  };
  auto StoreClamped = [&](size_t Offset, Value *V) {
    V = Builder.CreateBinaryIntrinsic(Intrinsic::smax, V, Builder.getInt64(0));
    Store(Offset, Builder.CreateBinaryIntrinsic(Intrinsic::smin, V,
                                                Builder.getInt64(INT32_MAX)));
  };
  Store(offsetof(Verdict, Usable),
        Builder.CreateSelect(Common, Usable, Builder.getInt32(0)));
  Store(offsetof(Verdict, Independent), Independent);
  StoreClamped(offsetof(Verdict, Trips), Trips);
  for (auto [Offset, Sides] : {std::pair(offsetof(Verdict, Live), &Live),
                               std::pair(offsetof(Verdict, Core), &Core)})
    for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
      size_t Element = Offset + Axis * sizeof(uint32_t);
      StoreClamped(Element + offsetof(Box, Begin), Sides->Begin[Axis]);
      StoreClamped(Element + offsetof(Box, End), Sides->End[Axis]);
    }
  Builder.CreateRetVoid();
  // The host module may not be optimised at all.
  SimplifyInstructionsInBlock(&Function->getEntryBlock());

  // Names are for people, and would make equal guards differ.
  for (Instruction &I : Function->getEntryBlock())
    I.setName("");
  std::string Bitcode;
  raw_string_ostream Stream(Bitcode);
  WriteBitcodeToFile(Holder, Stream);
  return Bitcode;
}

bool cudaclang::isAvailableOnHost(const Conditions &Guard,
                                  const Indices &Algebra) {
  return all_of(Guard.polynomials(), [&](const Polynomial &P) {
    return Algebra.availability(P) == Availability::Host;
  });
}
