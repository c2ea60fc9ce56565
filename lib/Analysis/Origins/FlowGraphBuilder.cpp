//===- FlowGraphBuilder.cpp - What each instruction does to addresses -----===//

#include "FlowGraphBuilder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace cudaclang;

/// The scalars of a larger aggregate value are not told apart.
static constexpr unsigned MaxScalars = 64;

FlowGraphBuilder::FlowGraphBuilder(PointerOrigins &Result, const Module &M)
    : Result(Result), Graph(*Result.Graph), M(M), Layout(M.getDataLayout()) {}

//===----------------------------------------------------------------------===//
// Values and their nodes
//===----------------------------------------------------------------------===//

int64_t FlowGraphBuilder::sizeOf(Type *T) const {
  if (!T->isSized() || T->isScalableTy())
    return Offsets::Limit;
  return std::min<uint64_t>(Layout.getTypeStoreSize(T), Offsets::Limit);
}

/// The offset of the part of \p T that \p Indices name.
static int64_t offsetOf(Type *T, ArrayRef<unsigned> Indices,
                        const DataLayout &Layout) {
  int64_t Offset = 0;
  for (unsigned Index : Indices) {
    Type *Part = ExtractValueInst::getIndexedType(T, Index);
    if (auto *Struct = dyn_cast<StructType>(T))
      Offset += Layout.getStructLayout(Struct)
                    ->getElementOffset(Index)
                    .getKnownMinValue();
    else
      Offset += Index * Layout.getTypeAllocSize(Part).getKnownMinValue();
    T = Part;
  }
  return Offset;
}

ArrayRef<FlowGraphBuilder::Scalar> FlowGraphBuilder::scalarsOf(Type *T) {
  auto [Entry, IsNew] = Scalars.try_emplace(T);
  SmallVector<Scalar, 1> &Parts = Entry->second;
  if (!IsNew)
    return Parts;
  uint64_t Count = !T->isSized()     ? 0
                   : T->isStructTy() ? T->getStructNumElements()
                   : T->isArrayTy()  ? T->getArrayNumElements()
                                     : 0;
  for (unsigned Index = 0; Index < Count && Parts.size() <= MaxScalars; ++Index)
    for (Scalar Part : scalarsOf(ExtractValueInst::getIndexedType(T, Index)))
      Parts.push_back(
          {Part.Offset + offsetOf(T, Index, Layout), Part.Size, Part.Kind});
  if (Parts.empty() || Parts.size() > MaxScalars)
    Parts = {{0, sizeOf(T), T}};
  return Parts;
}

FlowGraphBuilder::NodeRange FlowGraphBuilder::addNodes(Type *T) {
  ArrayRef<Scalar> Parts = scalarsOf(T);
  NodeId Last = 0;
  for (const Scalar &Part : Parts)
    Last = Part.Kind->isPointerTy()
               ? Graph.addNode(Part.Kind->getPointerAddressSpace())
               : Graph.addNode();
  unsigned Count = Parts.size();
  return {Last + 1 - Count, Count};
}

FlowGraphBuilder::NodeRange FlowGraphBuilder::nodesOf(const Value *V) {
  if (auto Found = Result.Nodes.find(V); Found != Result.Nodes.end())
    return Found->second;
  NodeRange Nodes = Result.Nodes[V] = addNodes(V->getType());
  if (const auto *C = dyn_cast<Constant>(V))
    addConstant(*C);
  return Nodes;
}

FlowGraphBuilder::FunctionNodes FlowGraphBuilder::nodesOf(const Function &F) {
  auto [Entry, IsNew] = Functions.try_emplace(&F);
  if (IsNew) {
    Exposure Where{Graph.addNode(), Graph.addNode()};
    Graph.addEdge({Edge::Copy, Where.Seen, Where.Made});
    Entry->second = {Where, addNodes(F.getReturnType())};
  }
  return Entry->second;
}

void FlowGraphBuilder::set(const Value *V, const PointsTo &Value) {
  NodeRange Nodes = nodesOf(V);
  for (unsigned Index : seq(Nodes.Count))
    Graph.flow(Nodes.First + Index, Value);
}

void FlowGraphBuilder::copy(NodeRange To, NodeRange From) {
  for (unsigned Index : seq(To.Count))
    Graph.addEdge({Edge::Copy, To.First + Index, From.First + Index});
}

/// Copies what overlaps when \p From is laid over \p To at \p Offset.
void FlowGraphBuilder::copyPart(const Value *To, const Value *From,
                                int64_t Offset) {
  NodeId FirstTo = nodeOf(To), FirstFrom = nodeOf(From);
  for (auto [I, Target] : enumerate(scalarsOf(To->getType())))
    for (auto [J, Source] : enumerate(scalarsOf(From->getType())))
      if (Offsets{Target.Offset}.mayOverlap(
              Target.Size, {Offset + Source.Offset}, Source.Size))
        Graph.addEdge({Edge::Copy, NodeId(FirstTo + I), NodeId(FirstFrom + J)});
}

void FlowGraphBuilder::blend(const Value *To, const Value *From) {
  NodeRange Targets = nodesOf(To), Sources = nodesOf(From);
  for (unsigned I : seq(Targets.Count))
    for (unsigned J : seq(Sources.Count))
      Graph.addEdge({Edge::Blend, Targets.First + I, Sources.First + J});
}

void FlowGraphBuilder::load(const Value *To, const Value *Address) {
  NodeId First = nodeOf(To), Pointer = nodeOf(Address);
  for (auto [Index, Part] : enumerate(scalarsOf(To->getType())))
    Graph.addEdge({Edge::Load, NodeId(First + Index), Pointer, 0,
                   Offsets::exactly(Part.Offset), Part.Size, Current.Where});
}

void FlowGraphBuilder::store(const Value *Address, const Value *From) {
  NodeId First = nodeOf(From), Pointer = nodeOf(Address);
  for (auto [Index, Part] : enumerate(scalarsOf(From->getType())))
    Graph.addEdge({Edge::Store, Pointer, NodeId(First + Index), 0,
                   Offsets::exactly(Part.Offset), Part.Size, Current.Where});
}

void FlowGraphBuilder::transfer(const Value *To, const Value *From,
                                int64_t Size) {
  Graph.addEdge(
      {Edge::Transfer, nodeOf(To), nodeOf(From), 0, {}, Size, Current.Where});
}

void FlowGraphBuilder::escape(const Value *V, std::optional<Exposure> Where) {
  NodeRange Nodes = nodesOf(V);
  for (unsigned Index : seq(Nodes.Count))
    Graph.addEdge({Edge::Escape, 0, Nodes.First + Index, 0, {}, 0, Where});
}

//===----------------------------------------------------------------------===//
// Objects and constants
//===----------------------------------------------------------------------===//

unsigned FlowGraphBuilder::addObject(const Value &Address, SpaceSet Spaces,
                                     MemoryObject Object) {
  Object.Definition = &Address;
  unsigned Index = Result.Objects[&Address] =
      Graph.addObject(std::move(Object));
  set(&Address, {{{Index, {}}}, Spaces});
  return Index;
}

/// Whether all that \p Variable ever holds is in its initialiser.
static bool isFixed(const GlobalVariable &Variable) {
  return Variable.isConstant() && Variable.hasDefinitiveInitializer();
}

void FlowGraphBuilder::addVariable(const GlobalVariable &Variable) {
  unsigned Space = Variable.getAddressSpace();
  if (Space == SharedSpace && Variable.isDeclaration()) {
    if (DynamicShared)
      return copy(nodesOf(&Variable), nodesOf(DynamicShared));
    DynamicShared = &Variable;
  }
  MemoryObject Object;
  Object.External =
      !WholeModule ||
      (Space == SharedSpace ? HasForeignCode && !Variable.hasLocalLinkage()
                            : !isFixed(Variable));
  // The back end puts a variable that has no space in global memory.
  addObject(Variable, SpaceSet(Space == GenericSpace ? GlobalSpace : Space),
            Object);
}

void FlowGraphBuilder::addInitializer(const GlobalVariable &Variable,
                                      const Constant &Part, int64_t Offset) {
  if (isa<ConstantStruct, ConstantArray>(Part)) {
    for (const Use &Element : Part.operands())
      addInitializer(
          Variable, *cast<Constant>(Element),
          Offset + offsetOf(Part.getType(), Element.getOperandNo(), Layout));
    return;
  }
  if (!isFixed(Variable))
    return isa<ConstantData>(Part) ? void() : escape(&Part, std::nullopt);
  NodeId Node = nodeOf(&Part);
  // The value of a constant does not depend on memory, so it can be had now.
  Graph.solve();
  Graph.initialize(
      Result.Objects.at(&Variable),
      {Offsets::exactly(Offset), sizeOf(Part.getType()), Graph[Node]});
}

void FlowGraphBuilder::addConstant(const Constant &C) {
  if (const auto *Variable = dyn_cast<GlobalVariable>(&C))
    return addVariable(*Variable);
  if (const auto *Expression = dyn_cast<ConstantExpr>(&C))
    return addOperator(*cast<Operator>(Expression));
  if (isa<UndefValue>(C))
    return;
  if (isa<ConstantAggregate>(C)) {
    for (const Use &Element : C.operands())
      copyPart(&C, Element,
               isa<ConstantVector>(C)
                   ? 0
                   : offsetOf(C.getType(), Element.getOperandNo(), Layout));
    return;
  }
  if (const auto *Alias = dyn_cast<GlobalAlias>(&C))
    return copyPart(&C, Alias->getAliasee(), 0);
  const auto *Integer = dyn_cast<ConstantInt>(&C);
  // A just-in-time compiler may write a buffer's address into the code.
  bool IsSmall = C.isNullValue() || isa<ConstantFP>(C) ||
                 (Integer && Integer->getValue().getSignificantBits() <= 33);
  set(&C, PointsTo::number(IsSmall ? NoAddress : NoAddress | FromOutside));
}

/// Fills \p Object, which is a kernel's by-value \p Parameter.
void FlowGraphBuilder::addLaunchValues(const Argument &Parameter,
                                       unsigned Object) {
  int64_t Done = 0;
  auto FillUpTo = [&](int64_t End) {
    if (Done < End)
      Graph.initialize(Object,
                       {{Done}, End - Done, PointsTo::number(FromLaunch)});
  };
  StringRef Members = Parameter.getAttributes()
                          .getAttribute(RestrictAttribute)
                          .getValueAsString();
  for (StringRef Member : split(Members, ',')) {
    int32_t Offset;
    if (Member.getAsInteger(10, Offset) || Offset < Done)
      continue;
    FillUpTo(Offset);
    MemoryObject Pointee;
    Pointee.Definition = &Parameter;
    Pointee.External = Pointee.Restrict = true;
    Graph.initialize(
        Object, {{Offset},
                 Layout.getPointerSize(),
                 {{{Graph.addObject(Pointee), {}}}, SpaceSet(GlobalSpace)}});
    Done = int64_t(Offset) + Layout.getPointerSize();
  }
  FillUpTo(sizeOf(Parameter.getParamByValType()));
}

void FlowGraphBuilder::addParameter(const Argument &Parameter,
                                    bool CallersUnknown) {
  bool OfKernel = isKernel(*Parameter.getParent());
  MemoryObject Object;
  if (Parameter.hasByValAttr()) {
    Object.External = CallersUnknown && !OfKernel;
    unsigned Index = addObject(
        Parameter, SpaceSet(OfKernel ? ParamSpace : LocalSpace), Object);
    if (OfKernel)
      addLaunchValues(Parameter, Index);
  } else if (Parameter.getType()->isPointerTy() && (OfKernel || !WholeModule)) {
    Object.External = true;
    Object.Restrict = OfKernel && isRestrict(Parameter);
    addObject(Parameter, OfKernel ? SpaceSet(GlobalSpace) : SpaceSet::all(),
              Object);
  } else if (OfKernel) {
    set(&Parameter, PointsTo::number(FromLaunch));
  } else if (!WholeModule) {
    // It cannot have been computed from one of this function's objects.
    set(&Parameter, PointsTo::number(FromOutside));
  } else if (CallersUnknown) {
    set(&Parameter, PointsTo::anything());
  }
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

/// A mask may round an address down, take its remainder, or do neither.
void FlowGraphBuilder::addMask(const Operator &And) {
  for (unsigned Side : {1, 0}) {
    Value *Mask = And.getOperand(Side), *Masked = And.getOperand(1 - Side);
    const APInt *Bits;
    bool IsFixed = match(Mask, m_APInt(Bits));
    if (IsFixed && Bits->getActiveBits() <= 16)
      return set(&And, PointsTo::number(NoAddress));
    // A run-time alignment n gives the mask -n or ~(n - 1).
    if (IsFixed ? Bits->isNegative() && Bits->getSignificantBits() <= 24
                : match(Mask, m_SExtOrSelf(m_CombineOr(m_Neg(m_Value()),
                                                       m_Not(m_Value())))))
      return Graph.addEdge(
          {Edge::Sum, nodeOf(&And), nodeOf(Masked), nodeOf(Mask)});
  }
  blend(&And, And.getOperand(0));
  blend(&And, And.getOperand(1));
}

void FlowGraphBuilder::addOperator(const Operator &Op) {
  auto Operand = [&](unsigned Index) { return nodeOf(Op.getOperand(Index)); };
  switch (Op.getOpcode()) {
  case Instruction::GetElementPtr:
    if (isa<ConstantPointerNull>(Op.getOperand(0)))
      break;
    return Graph.addEdge({Edge::Copy, nodeOf(&Op), Operand(0), 0,
                          Offsets::of(cast<GEPOperator>(Op), Layout)});
  case Instruction::PtrToInt:
    // Only these numbers are also generic addresses.
    if (spaceOf(Op.getOperand(0)) > GlobalSpace ||
        Op.getType()->getScalarSizeInBits() < 64)
      break;
    [[fallthrough]];
  case Instruction::AddrSpaceCast:
  case Instruction::BitCast:
  case Instruction::ExtractElement:
    return Graph.addEdge({Edge::Copy, nodeOf(&Op), Operand(0)});
  case Instruction::IntToPtr:
    if (spaceOf(&Op) > GlobalSpace)
      set(&Op, PointsTo::somewhereIn(SpaceSet(spaceOf(&Op))));
    return Graph.addEdge({Edge::Copy, nodeOf(&Op), Operand(0)});
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
    Graph.addEdge({Edge::Copy, nodeOf(&Op), Operand(0)});
    return Graph.addEdge({Edge::Copy, nodeOf(&Op), Operand(1)});
  case Instruction::Add:
  case Instruction::Or:
  case Instruction::Xor:
    return Graph.addEdge({Edge::Sum, nodeOf(&Op), Operand(0), Operand(1)});
  case Instruction::Sub:
    return Graph.addEdge(
        {Edge::Difference, nodeOf(&Op), Operand(0), Operand(1)});
  case Instruction::And:
    return addMask(Op);
  case Instruction::Mul:
  case Instruction::Shl: {
    // x / n * n and x >> n << n round an address down.
    Value *Rounded, *Unit = Op.getOperand(1);
    if (Op.getOpcode() == Instruction::Mul
            ? match(Op.getOperand(0),
                    m_IDiv(m_Value(Rounded), m_Specific(Unit)))
            : match(Op.getOperand(0),
                    m_Shr(m_Value(Rounded), m_Specific(Unit))))
      return Graph.addEdge(
          {Edge::Copy, nodeOf(&Op), nodeOf(Rounded), 0, Offsets::any()});
    break;
  }
  case Instruction::URem:
  case Instruction::SRem:
  case Instruction::ICmp:
  case Instruction::FCmp:
  case Instruction::FAdd:
  case Instruction::FSub:
  case Instruction::FMul:
  case Instruction::FDiv:
    return set(&Op, PointsTo::number(NoAddress));
  default:
    break;
  }
  for (const Value *Input : Op.operands())
    blend(&Op, Input);
}

/// The arguments escape, and the result may be anything that has.
void FlowGraphBuilder::addOpaqueCall(const CallBase &Call,
                                     const PointsTo &Returned) {
  for (const Value *Argument : Call.args())
    escape(Argument, Current.Where);
  set(&Call, Returned);
  NodeRange Nodes = nodesOf(&Call);
  for (unsigned Index : seq(Nodes.Count))
    Graph.addEdge({Edge::Blend, Nodes.First + Index, Current.Where.Seen});
}

void FlowGraphBuilder::addIntrinsic(const IntrinsicInst &Call) {
  if (const auto *Memory = dyn_cast<MemIntrinsic>(&Call)) {
    const auto *Length = dyn_cast<ConstantInt>(Memory->getLength());
    int64_t Size =
        Length ? Length->getLimitedValue(Offsets::Limit) : Offsets::Limit;
    if (const auto *Copy = dyn_cast<MemTransferInst>(Memory))
      return transfer(Copy->getRawDest(), Copy->getRawSource(), Size);
    return Graph.addEdge({Edge::Store,
                          nodeOf(Memory->getRawDest()),
                          nodeOf(Call.getArgOperand(1)),
                          0,
                          {},
                          Size,
                          Current.Where});
  }
  switch (Call.getIntrinsicID()) {
  case Intrinsic::ptrmask:
    return Graph.addEdge({Edge::Copy, nodeOf(&Call),
                          nodeOf(Call.getArgOperand(0)), 0, Offsets::any()});
  case Intrinsic::launder_invariant_group:
  case Intrinsic::strip_invariant_group:
  case Intrinsic::ptr_annotation:
    return copyPart(&Call, Call.getArgOperand(0), 0);
  case Intrinsic::prefetch:
    return;
  default:
    break;
  }
  if (Call.isAssumeLikeIntrinsic() ||
      (Call.getType()->isIntegerTy(1) && Call.doesNotAccessMemory()))
    return set(&Call, PointsTo::number(NoAddress));
  if (Call.getType()->isPtrOrPtrVectorTy())
    return addOpaqueCall(Call, PointsTo::anything());
  if (!Call.getCalledFunction()->onlyAccessesInaccessibleMemory())
    return addOpaqueCall(Call, PointsTo::number(FromOutside));
  set(&Call, PointsTo::number(NoAddress));
  for (const Value *Argument : Call.args())
    blend(&Call, Argument);
}

void FlowGraphBuilder::addCall(const CallBase &Call) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call))
    return addIntrinsic(*Intrinsic);

  if (const Function *Callee = WholeModule ? knownCallee(Call) : nullptr) {
    FunctionNodes Inner = nodesOf(*Callee);
    Graph.addEdge({Edge::Copy, Current.Where.Made, Inner.Where.Made});
    Graph.addEdge({Edge::Copy, Inner.Where.Seen, Current.Where.Seen});
    for (auto [Parameter, Argument] : zip(Callee->args(), Call.args()))
      if (Type *Copied = Parameter.getParamByValType())
        transfer(&Parameter, Argument, sizeOf(Copied));
      else
        copy(nodesOf(&Parameter), nodesOf(Argument));
    return copy(nodesOf(&Call), Inner.Result);
  }

  if (isRuntimeCall(Call)) {
    for (const Value *Argument : Call.args())
      escape(Argument, std::nullopt);
    return set(&Call, PointsTo::number(FromLaunch));
  }

  // Assembly has only the addresses that it is given, unless it converts them.
  if (const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    StringRef Text = Assembly->getAsmString();
    if (!Text.contains("cvta") && !Text.contains("mapa") &&
        !Text.contains("call"))
      return addOpaqueCall(Call, PointsTo::number(FromOutside));
  }
  Graph.flow(Current.Where.Made, {{}, SpaceSet::all()});
  addOpaqueCall(Call, PointsTo::anything());
}

void FlowGraphBuilder::addInstruction(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Alloca:
    addObject(I, SpaceSet(LocalSpace), {});
    return;
  case Instruction::Load:
    return load(&I, I.getOperand(0));
  case Instruction::Store:
    return store(I.getOperand(1), I.getOperand(0));
  case Instruction::AtomicRMW:
    load(&I, I.getOperand(0));
    store(I.getOperand(0), I.getOperand(1));
    // Arithmetic in memory moves what is there to any offset.
    if (cast<AtomicRMWInst>(I).getOperation() != AtomicRMWInst::Xchg) {
      NodeId Updated = Graph.addNode();
      Graph.addEdge({Edge::Blend, Updated, nodeOf(&I)});
      Graph.addEdge({Edge::Store,
                     nodeOf(I.getOperand(0)),
                     Updated,
                     0,
                     {},
                     sizeOf(I.getType()),
                     Current.Where});
    }
    return;
  case Instruction::AtomicCmpXchg:
    load(&I, I.getOperand(0));
    return store(I.getOperand(0), I.getOperand(2));
  case Instruction::PHI:
  case Instruction::Select:
  case Instruction::Freeze:
    for (const Value *Choice : drop_begin(I.operands(), isa<SelectInst>(I)))
      copy(nodesOf(&I), nodesOf(Choice));
    return;
  case Instruction::ExtractValue:
    return copyPart(&I, I.getOperand(0),
                    -offsetOf(I.getOperand(0)->getType(),
                              cast<ExtractValueInst>(I).getIndices(), Layout));
  case Instruction::InsertValue: {
    int64_t Offset =
        offsetOf(I.getType(), cast<InsertValueInst>(I).getIndices(), Layout);
    int64_t End = Offset + sizeOf(I.getOperand(1)->getType());
    NodeId To = nodeOf(&I), From = nodeOf(I.getOperand(0));
    for (auto [Index, Part] : enumerate(scalarsOf(I.getType())))
      if (Part.Offset < Offset || Part.Offset + Part.Size > End)
        Graph.addEdge({Edge::Copy, NodeId(To + Index), NodeId(From + Index)});
    return copyPart(&I, I.getOperand(1), Offset);
  }
  case Instruction::Ret:
    if (I.getNumOperands())
      copy(Current.Result, nodesOf(I.getOperand(0)));
    return;
  case Instruction::VAArg:
  case Instruction::LandingPad:
    return set(&I, PointsTo::anything());
  default:
    if (const auto *Call = dyn_cast<CallBase>(&I))
      addCall(*Call);
    else if (!I.getType()->isVoidTy())
      addOperator(cast<Operator>(I));
  }
}

void FlowGraphBuilder::addFunction(const Function &F) {
  Current = nodesOf(F);
  bool CallersUnknown = !WholeModule || hasUnknownCallers(F);
  for (const Argument &Parameter : F.args())
    addParameter(Parameter, CallersUnknown);
  for (const Instruction &I : instructions(F))
    addInstruction(I);
  if (!CallersUnknown || isKernel(F))
    return;
  Graph.flow(Current.Where.Seen, {{}, SpaceSet::all()});
  if (WholeModule)
    for (unsigned Index : seq(Current.Result.Count))
      Graph.addEdge({Edge::Escape, 0, Current.Result.First + Index});
}

void FlowGraphBuilder::addModule(bool WithForeignCode) {
  WholeModule = true;
  HasForeignCode = WithForeignCode;
  for (const GlobalVariable &Variable : M.globals())
    nodesOf(&Variable);
  for (const GlobalVariable &Variable : M.globals())
    if (Variable.hasInitializer() && !Variable.getName().starts_with("llvm."))
      addInitializer(Variable, *Variable.getInitializer(), 0);
  for (const Function &F : M)
    if (!F.isDeclaration())
      addFunction(F);
}
