//===- ScopeRestrictObjects.cpp - Restrict on locals, members and captures ===//
//
// An *object* is a marked alloca or byval parameter, and holds one or more
// restrict *pointers*. A *reading* is a value that was read from one of them.
//
// SROA runs twice. The first time the objects are pinned, so that everything
// else dissolves and their reads show. Each read is then routed through a
// `freeze`, which stands for the reading once the second SROA has dissolved the
// objects too.
//
//===----------------------------------------------------------------------===//

#include "cudaclang/Transforms/Restrict/ScopeRestrictObjects.h"
#include "BasedOn.h"
#include "cudaclang/Transforms/Copies/WidenCopies.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Cloning.h"

#define DEBUG_TYPE "cudaclang-restrict-objects"

using namespace llvm;
using namespace cudaclang;

/// Caps the instructions that inlining adds to one function.
constexpr unsigned InliningBudget = 20000;

/// Metadata that tells WidenCopiesPass the scopes of one end of a copy.
constexpr StringRef SourceScopes = "cudaclang.source";
constexpr StringRef DestScopes = "cudaclang.dest";

namespace {

struct Object {
  Value *Storage;
  std::string Name;
  DebugLoc Location;
  bool IsStruct;
  /// Offsets of its pointers, whose bits follow each other from FirstBit.
  SmallVector<int64_t, 4> Offsets;
  unsigned FirstBit;
  bool Declined = false;

  PointerSet pointers() const {
    return maskTrailingOnes<PointerSet>(Offsets.size()) << FirstBit;
  }
};

/// A use of an object's address.
struct ObjectUse {
  Instruction *User;
  /// Nothing if the address has a variable index.
  std::optional<int64_t> Offset;
  bool IsAddress;
};

class Scoper {
public:
  Scoper(Function &F, FunctionAnalysisManager &Analyses)
      : F(F), Layout(F.getDataLayout()), Analyses(Analyses) {}

  /// Returns whether the function had any marks.
  bool run();

private:
  void addObject(Value &Storage, StringRef Mark);
  void takeMarks();
  void runSROA();
  SmallVector<ObjectUse> usesOf(const Object &O) const;
  PointerSet pointersRead(const Object &O, const ObjectUse &Use) const;
  bool exposeLocal(Object &O);
  void addReadingsOfLocals();
  void addParameter(const Object &O);
  DenseMap<const BasicBlock *, PointerSet> findLiveAtEntry() const;
  PointerSet liveAfter(const Instruction &I, PointerSet Live) const;
  void addScopes();
  void splitCopies();
  void report();

  Function &F;
  const DataLayout &Layout;
  FunctionAnalysisManager &Analyses;
  SmallVector<Object> Objects;
  /// By bit.
  SmallVector<MDNode *> Scopes;
  /// The stand-ins for readings of locals, unless SROA found them dead.
  SmallVector<std::tuple<WeakVH, const Object *, PointerSet>> StandIns;
  /// Instructions at which pointers begin, or cease, to be restrict.
  DenseMap<const Instruction *, PointerSet> Begins, Ends;
  BasedOn Basis;
  /// The pointers that some access is based on.
  PointerSet Used = 0;
};

} // namespace

static void inlinePointerCalls(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Calls.push_back(Call);
  // Breadth first, so that the budget goes to the nearest calls.
  unsigned Budget = InliningBudget;
  for (size_t Next = 0; Next < Calls.size(); ++Next) {
    CallBase &Call = *Calls[Next];
    Function *Callee = Call.getCalledFunction();
    if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
        Call.isNoInline() || none_of(Call.args(), [](const Value *Argument) {
          return Argument->getType()->isPointerTy();
        }))
      continue;
    unsigned Size = Callee->getInstructionCount();
    InlineFunctionInfo Inlined;
    if (Size > Budget || !isInlineViable(*Callee).isSuccess() ||
        !InlineFunction(Call, Inlined, /*MergeAttributes=*/true).isSuccess())
      continue;
    Budget -= Size;
    append_range(Calls, Inlined.InlinedCallSites);
  }
}

void Scoper::addObject(Value &Storage, StringRef Mark) {
  Object New{&Storage, Storage.getName().str(), {}, !Mark.empty(),
             {},       unsigned(Scopes.size())};
  MDBuilder Metadata(F.getContext());
  for (StringRef Number : split(New.IsStruct ? Mark : "0", ',')) {
    uint32_t Offset;
    if (!to_integer(Number, Offset) || Scopes.size() == MaxRestrictPointers)
      break;
    New.Offsets.push_back(Offset);
    // Each pointer makes a promise of its own, so each has its own domain.
    Scopes.push_back(Metadata.createAnonymousAliasScope(
        Metadata.createAnonymousAliasScopeDomain(F.getName()),
        New.IsStruct ? New.Name + "+" + Number.str() : New.Name));
  }
  if (!New.Offsets.empty())
    Objects.push_back(std::move(New));
}

void Scoper::takeMarks() {
  for (Argument &Parameter : F.args())
    if (Attribute Mark =
            F.getAttributes().getParamAttr(Parameter.getArgNo(), RestrictMark);
        Mark.isValid() && Parameter.hasByValAttr()) {
      addObject(Parameter, Mark.getValueAsString());
      F.removeParamAttr(Parameter.getArgNo(), RestrictMark);
    }
  for (Instruction &I : F.getEntryBlock()) {
    MDNode *Mark = isa<AllocaInst>(I) ? I.getMetadata(RestrictMark) : nullptr;
    if (!Mark || Mark->getNumOperands() != 1)
      continue;
    if (auto *Offsets = dyn_cast_or_null<MDString>(Mark->getOperand(0)))
      addObject(I, Offsets->getString());
    I.setMetadata(RestrictMark, nullptr);
  }
}

void Scoper::runSROA() {
  Analyses.invalidate(F, PreservedAnalyses::none());
  SROAPass(SROAOptions::PreserveCFG).run(F, Analyses);
}

SmallVector<ObjectUse> Scoper::usesOf(const Object &O) const {
  SmallVector<ObjectUse> Uses;
  SmallVector<std::pair<Value *, std::optional<int64_t>>> Pending = {
      {O.Storage, 0}};
  while (!Pending.empty()) {
    auto [Address, Offset] = Pending.pop_back_val();
    for (Use &U : Address->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (auto *GEP = dyn_cast<GetElementPtrInst>(User)) {
        APInt Step(Layout.getIndexTypeSizeInBits(GEP->getType()), 0);
        std::optional<int64_t> Sum;
        if (Offset && GEP->accumulateConstantOffset(Layout, Step))
          Sum = *Offset + Step.getSExtValue();
        Pending.emplace_back(GEP, Sum);
        continue;
      }
      // A call gets a copy of what it takes by value, as a memcpy's target
      // does.
      auto *Call = dyn_cast<CallBase>(User);
      Uses.push_back({User, Offset,
                      isa<LoadInst, MemIntrinsic, LifetimeIntrinsic>(User) ||
                          (isa<StoreInst>(User) && U.getOperandNo() == 1) ||
                          (Call && Call->isArgOperand(&U) &&
                           Call->isByValArgument(U.getOperandNo()))});
    }
  }
  return Uses;
}

/// Returns the pointers of \p O whose bytes \p Use may read.
PointerSet Scoper::pointersRead(const Object &O, const ObjectUse &Use) const {
  if (!Use.IsAddress)
    return O.pointers();
  auto *Load = dyn_cast<LoadInst>(Use.User);
  if (!Load) {
    auto *Copy = dyn_cast<MemTransferInst>(Use.User);
    bool Reads = Copy
                     ? getUnderlyingObject(Copy->getRawSource(), 0) == O.Storage
                     : !isa<StoreInst, IntrinsicInst>(Use.User);
    return Reads ? O.pointers() : 0;
  }
  if (!Use.Offset) {
    // An index stays within its array, like the strides beside a data pointer.
    auto *GEP = dyn_cast<GetElementPtrInst>(Load->getPointerOperand());
    return GEP && GEP->getSourceElementType()->isArrayTy() &&
                   !Load->getType()->isPointerTy()
               ? 0
               : O.pointers();
  }
  int64_t End = *Use.Offset + Layout.getTypeStoreSize(Load->getType());
  PointerSet Read = 0;
  for (auto [Index, Offset] : enumerate(O.Offsets))
    if (Offset < End && *Use.Offset < Offset + Layout.getPointerSize())
      Read |= PointerSet(1) << (O.FirstBit + Index);
  return Read;
}

/// Records what must outlive the alloca of \p O: its readings and its lifetime.
bool Scoper::exposeLocal(Object &O) {
  SmallVector<ObjectUse> Uses = usesOf(O);
  if (!all_of(Uses, [](const ObjectUse &Use) { return Use.IsAddress; }))
    return false;
  for (const ObjectUse &Use : Uses) {
    IRBuilder<> Builder(Use.User);
    if (auto *Lifetime = dyn_cast<LifetimeIntrinsic>(Use.User)) {
      bool IsStart = Lifetime->getIntrinsicID() == Intrinsic::lifetime_start;
      if (IsStart)
        O.Location = Lifetime->getDebugLoc();
      (IsStart ? Begins
               : Ends)[Builder.CreateIntrinsic(Intrinsic::donothing, {})] =
          O.pointers();
      continue;
    }
    PointerSet Read = pointersRead(O, Use);
    for (auto [Index, Offset] : enumerate(O.Offsets)) {
      PointerSet Pointer = PointerSet(1) << (O.FirstBit + Index);
      if (!(Read & Pointer))
        continue;
      Value *Slot =
          Builder.CreateInBoundsPtrAdd(O.Storage, Builder.getInt64(Offset));
      Align Alignment =
          commonAlignment(cast<AllocaInst>(O.Storage)->getAlign(), Offset);
      Value *StandIn = Builder.CreateFreeze(
          Builder.CreateAlignedLoad(Builder.getPtrTy(), Slot, Alignment));
      Builder.CreateAlignedStore(StandIn, Slot, Alignment);
      StandIns.emplace_back(StandIn, &O, Pointer);
    }
  }
  return true;
}

/// C++ code makes views of one array freely and uses them side by side, which
/// nvcc tolerates. So a member of a local excludes nothing of the same origin.
void Scoper::addReadingsOfLocals() {
  SmallVector<std::pair<const Value *, PointerSet>> Pending;
  for (auto &[StandIn, O, Pointer] : StandIns) {
    if (!StandIn)
      continue;
    Basis.addReading(StandIn, Pointer);
    if (O->IsStruct)
      Pending.emplace_back(StandIn, Pointer);
  }

  // Two loads from one place are one origin.
  auto PlaceOf = [&](const LoadInst &Load) {
    int64_t Offset;
    const Value *Base = GetPointerBaseWithConstantOffset(
        Load.getPointerOperand(), Offset, Layout);
    return std::pair(Base, Offset);
  };
  DenseMap<std::pair<const Value *, int64_t>, PointerSet> Places;
  DenseSet<std::pair<const Value *, PointerSet>> Seen;
  while (!Pending.empty()) {
    auto [Origin, Pointer] = Pending.pop_back_val();
    if (!Seen.insert({Origin, Pointer}).second || isa<ConstantData>(Origin))
      continue;
    if (auto *Inner = dyn_cast<FreezeInst>(Origin)) {
      SmallVector<const Value *> Origins;
      getUnderlyingObjects(Inner->getOperand(0), Origins, nullptr, 0);
      for (const Value *Next : Origins)
        Pending.emplace_back(Next, Pointer);
    } else if (auto *Load = dyn_cast<LoadInst>(Origin)) {
      Places[PlaceOf(*Load)] |= Pointer;
    } else {
      Basis.addSuspect(Origin, Pointer);
    }
  }
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I))
      Basis.addSuspect(Load, Places.lookup(PlaceOf(*Load)));
}

/// A parameter stays in memory, so its readings are the loads from it.
void Scoper::addParameter(const Object &O) {
  IRBuilder<> Builder(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Begins[Builder.CreateIntrinsic(Intrinsic::donothing, {})] = O.pointers();
  for (const ObjectUse &Use : usesOf(O)) {
    PointerSet Read = pointersRead(O, Use);
    if (!isa<LoadInst>(Use.User))
      Basis.addEscape(Read);
    else if (has_single_bit(Read) && Use.Offset &&
             Use.User->getType()->isPointerTy())
      Basis.addReading(Use.User, Read);
    else
      Basis.addSuspect(Use.User, Read);
  }
}

PointerSet Scoper::liveAfter(const Instruction &I, PointerSet Live) const {
  return (Live | Begins.lookup(&I)) & ~Ends.lookup(&I);
}

/// Finds the pointers that are restrict on every path to each block.
DenseMap<const BasicBlock *, PointerSet> Scoper::findLiveAtEntry() const {
  DenseMap<const BasicBlock *, PointerSet> AtEntry = {{&F.getEntryBlock(), 0}};
  ReversePostOrderTraversal<const Function *> Blocks(&F);
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const BasicBlock *Block : Blocks) {
      PointerSet Live = AtEntry.lookup(Block);
      for (const Instruction &I : *Block)
        Live = liveAfter(I, Live);
      for (const BasicBlock *Next : successors(Block)) {
        PointerSet &Known = AtEntry.try_emplace(Next, Live).first->second;
        Changed |= (Known & ~Live) != 0;
        Known &= Live;
      }
    }
  return AtEntry;
}

/// Returns the address that a plain access reads, and the one that it writes.
static std::pair<Value *, Value *> addressesOf(Instruction &I) {
  if (I.isVolatile() || I.isAtomic())
    return {};
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return {Load->getPointerOperand(), nullptr};
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return {nullptr, Store->getPointerOperand()};
  if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    return {Copy->getRawSource(), Copy->getRawDest()};
  if (auto *Fill = dyn_cast<MemSetInst>(&I))
    return {nullptr, Fill->getRawDest()};
  return {};
}

void Scoper::addScopes() {
  LLVMContext &Context = F.getContext();
  SmallVector<std::pair<Instruction *, PointerSet>> Accesses;
  DenseMap<const BasicBlock *, PointerSet> AtEntry = findLiveAtEntry();
  for (BasicBlock &Block : F) {
    if (!AtEntry.contains(&Block))
      continue;
    PointerSet Live = AtEntry[&Block];
    for (Instruction &I : Block) {
      Live = liveAfter(I, Live);
      auto [Source, Target] = addressesOf(I);
      if (!Source && !Target)
        continue;
      Accesses.emplace_back(&I, Live);
      Used |= Live & (Basis.surely(Source) | Basis.surely(Target));
    }
  }

  auto List = [&](PointerSet Pointers) {
    SmallVector<Metadata *> Members;
    for (Pointers &= Used; Pointers; Pointers &= Pointers - 1)
      Members.push_back(Scopes[countr_zero(Pointers)]);
    return MDNode::get(Context, Members);
  };
  for (auto [Access, Live] : Accesses) {
    auto [Source, Target] = addressesOf(*Access);
    PointerSet Inside = Live & Used, Outside = Inside;
    for (auto [Address, Kind] :
         {std::pair(Source, SourceScopes), std::pair(Target, DestScopes)}) {
      if (!Address)
        continue;
      Inside &= Basis.surely(Address);
      Outside &= ~Basis.possibly(Address);
      // The lists of a whole copy cannot say which end is which.
      if (Source && Target && (Live & Used))
        Access->setMetadata(
            Kind,
            MDNode::get(Context, {List(Live & Basis.surely(Address)),
                                  List(Live & ~Basis.possibly(Address))}));
    }
    for (auto [Kind, Pointers] :
         {std::pair(LLVMContext::MD_alias_scope, Inside),
          std::pair(LLVMContext::MD_noalias, Outside)})
      if (Pointers)
        Access->setMetadata(Kind, MDNode::concatenate(Access->getMetadata(Kind),
                                                      List(Pointers)));
  }

  // A declaration tells unrolling and inlining that each run has a new scope.
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    for (PointerSet Rest = Begins.lookup(&I) & Used; Rest; Rest &= Rest - 1)
      IRBuilder<>(&I).CreateNoAliasScopeDeclaration(List(Rest & -Rest));
  }
}

/// Inlining and unrolling renew the scopes in LLVM's own lists but not in those
/// for the ends of a copy, so these are used now or never.
void Scoper::splitCopies() {
  Analyses.invalidate(F, PreservedAnalyses::none());
  Analyses.invalidate(F, WidenCopiesPass(CopyKinds::Vectors).run(F, Analyses));
  for (Instruction &I : instructions(F))
    if (isa<MemTransferInst>(I))
      for (StringRef Kind : {SourceScopes, DestScopes})
        I.setMetadata(Kind, nullptr);
}

void Scoper::report() {
  OptimizationRemarkEmitter Remarks(&F, nullptr);
  for (const Object &O : Objects) {
    DiagnosticLocation Where = O.Location
                                   ? DiagnosticLocation(O.Location)
                                   : DiagnosticLocation(F.getSubprogram());
    StringRef What = O.IsStruct ? "restrict on members of '" : "restrict on '";
    if (O.Declined)
      Remarks.emit([&] {
        return OptimizationRemarkMissed(DEBUG_TYPE, "Escapes", Where,
                                        &F.getEntryBlock())
               << What << O.Name << "' is not used: its address escapes";
      });
    else if (Used & O.pointers())
      Remarks.emit([&] {
        return OptimizationRemark(DEBUG_TYPE, "Scoped", Where,
                                  &F.getEntryBlock())
               << What << O.Name << "' is honoured";
      });
  }
}

bool Scoper::run() {
  takeMarks();
  if (Objects.empty())
    return false;
  inlinePointerCalls(F);

  SmallVector<Instruction *> Pins;
  for (const Object &O : Objects)
    if (auto *Local = dyn_cast<AllocaInst>(O.Storage))
      Pins.push_back(
          new FreezeInst(Local, "", std::next(Local->getIterator())));
  runSROA();
  for (Instruction *Pin : Pins)
    Pin->eraseFromParent();

  SmallVector<const Object *> Parameters;
  for (Object &O : Objects) {
    if (isa<Argument>(O.Storage))
      Parameters.push_back(&O);
    else
      O.Declined = !exposeLocal(O);
  }
  runSROA();

  for (const Object *O : Parameters)
    addParameter(*O);
  addReadingsOfLocals();
  Basis.solve(F);
  addScopes();
  report();

  for (auto &[StandIn, O, Pointer] : StandIns)
    if (auto *Freeze = cast_or_null<Instruction>(StandIn)) {
      Freeze->replaceAllUsesWith(Freeze->getOperand(0));
      Freeze->eraseFromParent();
    }
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (Begins.contains(&I) || Ends.contains(&I))
      I.eraseFromParent();
  splitCopies();
  return true;
}

PreservedAnalyses
ScopeRestrictObjectsPass::run(Module &M, ModuleAnalysisManager &Analyses) {
  // Callees go first, so that what is inlined has scopes and no marks.
  SmallVector<Function *> Order;
  CallGraph Calls(M);
  for (scc_iterator<CallGraph *> SCC = scc_begin(&Calls); !SCC.isAtEnd(); ++SCC)
    for (CallGraphNode *Node : *SCC)
      if (Function *F = Node->getFunction(); F && !F->isDeclaration())
        Order.push_back(F);

  FunctionAnalysisManager &FunctionAnalyses =
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function *F : Order)
    Changed |= !F->hasOptNone() && Scoper(*F, FunctionAnalyses).run();
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
