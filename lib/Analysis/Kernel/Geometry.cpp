//===- Geometry.cpp - Thread indices and values that all threads share ----===//

#include "cudaclang/Analysis/Kernel/Geometry.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace cudaclang;

/// The functions that read each kind of coordinate, less the axis's letter.
static constexpr StringLiteral Readers[Coordinate::NumKinds] = {
    "llvm.nvvm.read.ptx.sreg.tid.",    "llvm.nvvm.read.ptx.sreg.ctaid.",
    "cudaclang.global.index.",         "llvm.nvvm.read.ptx.sreg.ntid.",
    "llvm.nvvm.read.ptx.sreg.nctaid.", "cudaclang.extent."};

std::optional<Coordinate> cudaclang::matchCoordinate(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  if (!Call || !Call->arg_empty() || !Call->getCalledFunction())
    return std::nullopt;
  StringRef Name = Call->getCalledFunction()->getName();
  const auto *Reader = find(Readers, Name.drop_back(!Name.empty()));
  if (Reader == std::end(Readers) || Name.back() < 'x' || Name.back() > 'z')
    return std::nullopt;
  return Coordinate{Coordinate::Kind(Reader - Readers),
                    unsigned(Name.back() - 'x')};
}

Value *cudaclang::readCoordinate(IRBuilderBase &Builder, Coordinate C) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  auto &Reader = *cast<Function>(
      M.getOrInsertFunction((Readers[C.What] + Twine("xyz"[C.Axis])).str(),
                            Builder.getInt32Ty())
          .getCallee());
  if (!Reader.isIntrinsic()) {
    Reader.setDoesNotAccessMemory();
    for (Attribute::AttrKind Kind :
         {Attribute::NoUnwind, Attribute::NoSync, Attribute::WillReturn,
          Attribute::Speculatable})
      Reader.addFnAttr(Kind);
    Reader.addRetAttr(Attribute::NoUndef);
    Reader.addRangeRetAttr({APInt(32, 0), APInt(32, INT32_MAX)});
  }
  return Builder.CreateCall(&Reader);
}

/// A load is uniform if it reads a fixed place in memory that cannot change
/// during the launch.
static Availability availabilityOfLoad(const LoadInst &Load) {
  const DataLayout &Layout = Load.getDataLayout();
  const Value *Pointer = Load.getPointerOperand();
  if (!Load.isSimple() ||
      !isDereferenceablePointer(Pointer, Load.getType(), Layout))
    return Availability::Nowhere;
  const Value *Object = Pointer->stripInBoundsConstantOffsets();
  if (const auto *Parameter = dyn_cast<Argument>(Object);
      Parameter && Parameter->hasByValAttr() && Parameter->onlyReadsMemory())
    return Parameter->hasAttribute(DeviceOnlyAttribute) ? Availability::Prologue
                                                        : Availability::Host;
  if (isa<Constant>(Pointer) && spaceOf(Object) == ConstantSpace)
    return Availability::Prologue;
  return Availability::Nowhere;
}

Availability LaunchValues::compute(const Value *V) {
  // Floating point is left out: the host would round some of it differently.
  Type *Ty = V->getType();
  bool IsAddress = Ty->isPointerTy() && spaceOf(V) <= GlobalSpace;
  if (!IsAddress && !Ty->isIntegerTy() && !Ty->isAggregateType())
    return Availability::Nowhere;
  if (isa<ConstantInt, ConstantPointerNull>(V))
    return Availability::Host;
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return Parameter->hasByValAttr() ? Availability::Nowhere
                                     : Availability::Host;
  if (isa<Constant>(V))
    return isa<UndefValue>(V) ? Availability::Nowhere : Availability::Prologue;
  if (std::optional<Coordinate> C = matchCoordinate(V))
    return C->isIndex() ? Availability::Nowhere : Availability::Host;
  if (const auto *Load = dyn_cast<LoadInst>(V))
    return availabilityOfLoad(*Load);
  if (!isa<BinaryOperator, CastInst, ICmpInst, SelectInst, GetElementPtrInst,
           ExtractValueInst, MinMaxIntrinsic>(V))
    return Availability::Nowhere;

  constexpr unsigned MaxDepth = 24;
  SaveAndRestore Nested(Depth, Depth + 1);
  if (Depth > MaxDepth)
    return Availability::Nowhere;
  Availability Result = Availability::Host;
  for (const Value *Operand : cast<Instruction>(V)->operand_values())
    if (!isa<Function>(Operand) && Result != Availability::Nowhere)
      Result = std::max(Result, availability(Operand));
  return Result;
}

Availability LaunchValues::availability(const Value *V) {
  if (auto It = Known.find(V); It != Known.end())
    return It->second;
  Availability Result = compute(V);
  return Known[V] = Result;
}

bool cudaclang::dependsOn(const Value *V,
                          function_ref<bool(Coordinate)> Wanted) {
  SmallSetVector<const Value *, 32> Seen;
  Seen.insert(V);
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    const auto *I = dyn_cast<Instruction>(Seen[Next]);
    if (!I)
      continue;
    if (std::optional<Coordinate> C = matchCoordinate(I); C && Wanted(*C))
      return true;
    Seen.insert_range(I->operand_values());
  }
  return false;
}

std::string cudaclang::sourceName(const Value *V) {
  if (const auto *Load = dyn_cast<LoadInst>(V)) {
    const Value *Pointer = Load->getPointerOperand();
    APInt Offset(Load->getDataLayout().getIndexSizeInBits(spaceOf(Pointer)), 0);
    Pointer = Pointer->stripAndAccumulateConstantOffsets(Load->getDataLayout(),
                                                         Offset, true);
    return sourceName(Pointer) + "@" + std::to_string(Offset.getSExtValue());
  }
  if (const auto *Parameter = dyn_cast<Argument>(V); Parameter && !V->hasName())
    return "parameter" + std::to_string(Parameter->getArgNo());
  if (isa<GlobalValue>(V))
    return demangle(V->getName());
  return V->hasName() ? V->getName().split('.').first.str() : "value";
}
