//===- ResolveSpaces.cpp - Give each access its address space -------------===//

#include "cudaclang/Transforms/AddressSpaces/ResolveSpaces.h"
#include "SpaceTwins.h"
#include "SpecializeCallees.h"
#include "Unswitch.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace cudaclang;

/// Each level of calls that needs copies costs one more run of the analysis.
static constexpr unsigned MaxCallDepth = 16;
/// In one function, to bound the growth of code.
static constexpr unsigned MaxBranches = 256;
/// Of the stores through one pointer, how many are consulted.
static constexpr unsigned MaxWitnesses = 8;

/// The space that \p V asks about, if it is a call like __isShared.
static std::optional<unsigned> testedSpace(const Value *V) {
  const auto *Call = dyn_cast<IntrinsicInst>(V);
  switch (Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::nvvm_isspacep_global:
    return GlobalSpace;
  case Intrinsic::nvvm_isspacep_shared:
    return SharedSpace;
  case Intrinsic::nvvm_isspacep_const:
    return ConstantSpace;
  case Intrinsic::nvvm_isspacep_local:
    return LocalSpace;
  default:
    return std::nullopt;
  }
}

/// Restates each assume(isspacep(p)) as a cast to that space and back, which
/// the analysis follows and no later pass drops.
static bool applyAssumptions(Function &F, FunctionAnalysisManager &Analyses) {
  SmallVector<std::pair<AssumeInst *, CallInst *>> Hints;
  for (Instruction &I : instructions(F))
    if (auto *Assume = dyn_cast<AssumeInst>(&I)) {
      Value *Test;
      if (!match(Assume->getArgOperand(0),
                 m_SpecificICmp(ICmpInst::ICMP_NE, m_ZExt(m_Value(Test)),
                                m_Zero())))
        Test = Assume->getArgOperand(0);
      if (testedSpace(Test))
        Hints.emplace_back(Assume, cast<CallInst>(Test));
    }
  for (auto [Assume, Test] : Hints) {
    auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
    Value *Pointer = Test->getArgOperand(0);
    if (!isa<Instruction, Argument>(Pointer))
      continue;
    IRBuilder<> Builder(Assume);
    // The fact holds from the definition on, if that always leads here.
    auto *Definition = dyn_cast<Instruction>(Pointer);
    auto Start = Definition ? Definition->getInsertionPointAfterDef()
                            : F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
    if (Start && isValidAssumeForContext(Assume, &**Start, &Dominators,
                                         /*AllowEphemerals=*/true))
      Builder.SetInsertPoint(*Start);
    Value *Specific = Builder.CreateAddrSpaceCast(
        Pointer, Builder.getPtrTy(*testedSpace(Test)));
    Value *Generic = Builder.CreateAddrSpaceCast(Specific, Pointer->getType());
    Pointer->replaceUsesWithIf(
        Generic, [&](Use &U) { return Dominators.dominates(Generic, U); });
    if (!Assume->hasOperandBundles())
      Assume->eraseFromParent();
  }
  return !Hints.empty();
}

/// Whether \p Call is an intrinsic that takes a pointer to shared or global
/// memory as readily as a generic one.
static bool isSpaceOverloaded(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isIntrinsic() &&
         any_of(ArrayRef<StringRef>{"llvm.masked.load", "llvm.masked.store",
                                    "llvm.nvvm.wmma", "llvm.nvvm.ldmatrix",
                                    "llvm.nvvm.stmatrix", "llvm.nvvm.atomic"},
                [&](StringRef Prefix) {
                  return Callee->getName().starts_with(Prefix);
                });
}

/// Appends the generic pointers through which \p I accesses memory.
static void collectGenericAddresses(Instruction &I,
                                    SmallVectorImpl<Use *> &Addresses) {
  auto Add = [&](Use &Operand) {
    if (Operand->getType()->isPointerTy() && spaceOf(Operand) == GenericSpace)
      Addresses.push_back(&Operand);
  };
  if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    Add(I.getOperandUse(isa<StoreInst>(I)));
  else if (auto *Call = dyn_cast<CallInst>(&I);
           Call && (isa<MemIntrinsic>(Call) || isSpaceOverloaded(*Call)))
    for_each(Call->args(), Add);
}

static bool isWrite(const Use &Address) {
  const auto *I = cast<Instruction>(Address.getUser());
  if (isa<MemIntrinsic>(I))
    return Address.getOperandNo() == 0;
  return !isa<LoadInst>(I) && I->mayWriteToMemory();
}

/// Whether PTX has a form of this access for \p Space.
static bool hasFormFor(const Use &Address, unsigned Space) {
  const auto *I = cast<Instruction>(Address.getUser());
  if (Space == GlobalSpace || Space == SharedSpace)
    return true;
  return !I->isAtomic() && isa<LoadInst, StoreInst, MemIntrinsic>(I);
}

static void setAddress(Use &Address, Value *Pointer) {
  Address = Pointer;
  auto *Call = dyn_cast<IntrinsicInst>(Address.getUser());
  if (!Call)
    return;
  SmallVector<Type *> Parameters, Overloads;
  for (const Value *Argument : Call->args())
    Parameters.push_back(Argument->getType());
  Intrinsic::getIntrinsicSignature(
      Call->getIntrinsicID(),
      FunctionType::get(Call->getType(), Parameters, /*isVarArg=*/false),
      Overloads);
  Call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
      Call->getModule(), Call->getIntrinsicID(), Overloads));
  // Address 0 is a valid one in most spaces.
  Call->removeParamAttr(Address.getOperandNo(), Attribute::NonNull);
}

namespace {

/// One way for an access to go. The last has no condition.
struct Arm {
  Value *Condition;
  Value *Pointer;
};

/// Decides the space of each access in one function, then rewrites them.
class AccessResolver {
public:
  AccessResolver(Function &F, const PointerOrigins &Origins,
                 FunctionAnalysisManager &Analyses,
                 ResolveSpacesOptions Options)
      : F(F), Origins(Origins), Analyses(Analyses), Options(Options),
        Twins(Origins), Remarks(&F) {}
  void run();

private:
  void scan();
  void markUntraceable(Value *Pointer);
  Value *baseOf(Value *Pointer) const {
    return Bases.lookup_or(Pointer, Pointer);
  }
  bool isAlsoWritten(const Use &Address);
  SpaceSet spacesOf(const Use &Address);
  bool canBranch(const Use &Address, SpaceSet Spaces) const;
  SmallVector<Arm, 2> armsOf(Use &Address, SpaceSet Spaces);
  void rewriteComparison(ICmpInst &Compare);
  void decline(const Use &Address, SpaceSet Spaces);

  Function &F;
  const PointerOrigins &Origins;
  FunctionAnalysisManager &Analyses;
  ResolveSpacesOptions Options;
  SpaceTwins Twins;
  OptimizationRemarkEmitter Remarks;

  SmallVector<Use *> Addresses;
  SmallVector<ICmpInst *> Comparisons;
  /// The pointer at the start of each chain of GEPs.
  DenseMap<Value *, Value *> Bases;
  /// The first few instructions that write through each base.
  DenseMap<Value *, SmallVector<Instruction *, 2>> Writers;
  /// Pointers whose space does not follow from the path taken to them.
  DenseSet<Value *> Untraceable;
};

} // namespace

void AccessResolver::markUntraceable(Value *Pointer) {
  SmallVector<Value *> Worklist{Pointer};
  while (!Worklist.empty())
    if (Value *V = Worklist.pop_back_val(); Untraceable.insert(V).second)
      for (User *U : V->users())
        if (isa<GetElementPtrInst, SelectInst, PHINode>(U) &&
            cast<Instruction>(U)->getFunction() == &F)
          Worklist.push_back(U);
}

void AccessResolver::scan() {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      collectGenericAddresses(I, Addresses);
      if (auto *Compare = dyn_cast<ICmpInst>(&I))
        Comparisons.push_back(Compare);
      if (!I.getType()->isPointerTy() ||
          !isa<GetElementPtrInst, SelectInst, PHINode>(I))
        continue;
      if (isa<GetElementPtrInst>(I)) {
        Value *Base = baseOf(I.getOperand(0));
        Bases[&I] = Base;
      }
      for (Value *Operand : addressOperands(I))
        if (SpaceSet Spaces = Origins.of(Operand).Spaces;
            !isa<GetElementPtrInst, SelectInst, PHINode>(Operand) &&
            !Spaces.empty() && !Spaces.single())
          markUntraceable(&I);
    }
  for (Use *Address : Addresses)
    if (isWrite(*Address) && !isa<CallInst>(Address->getUser()))
      if (auto &Known = Writers[baseOf(*Address)]; Known.size() < MaxWitnesses)
        Known.push_back(cast<Instruction>(Address->getUser()));
}

/// Whether the same base is written through whenever this access happens.
bool AccessResolver::isAlsoWritten(const Use &Address) {
  auto *Access = cast<Instruction>(Address.getUser());
  Value *Base = baseOf(Address);
  return any_of(Writers.lookup(Base), [&](Instruction *Writer) {
    if (Analyses.getResult<DominatorTreeAnalysis>(F).dominates(Writer, Access))
      return true;
    // A later write proves nothing if the base may change on the way to it.
    auto *Definition = dyn_cast<Instruction>(Base);
    return Analyses.getResult<PostDominatorTreeAnalysis>(F).dominates(
               Writer->getParent(), Access->getParent()) &&
           (Writer->getParent() == Access->getParent() || !Definition ||
            !Analyses.getResult<CycleAnalysis>(F).getCycle(
                Definition->getParent()));
  });
}

SpaceSet AccessResolver::spacesOf(const Use &Address) {
  SpaceSet Spaces = Origins.of(Address).Spaces;
  bool CannotBeConstant =
      isWrite(Address) || (Spaces.contains(ConstantSpace) && !Spaces.single() &&
                           isAlsoWritten(Address));
  return CannotBeConstant ? Spaces.without(ConstantSpace) : Spaces;
}

bool AccessResolver::canBranch(const Use &Address, SpaceSet Spaces) const {
  return isa<SelectInst, PHINode>(baseOf(Address)) &&
         !Untraceable.contains(Address) && !isa<CallInst>(Address.getUser()) &&
         all_of(SpaceSet::Named, [&](unsigned Space) {
           return !Spaces.contains(Space) || hasFormFor(Address, Space);
         });
}

SmallVector<Arm, 2> AccessResolver::armsOf(Use &Address, SpaceSet Spaces) {
  SmallVector<Arm, 2> Arms;
  for (unsigned Space : SpaceSet::Named)
    if (Spaces.contains(Space)) {
      Spaces = Spaces.without(Space);
      Arms.push_back({Spaces.empty() ? nullptr : Twins.isIn(Address, Space),
                      Twins.get(Address, Space)});
    }
  Remarks.emit([&] {
    return OptimizationRemark(AddressSpacesPassName, "Branched",
                              cast<Instruction>(Address.getUser()))
           << "an access to one of several spaces is split into one for each";
  });
  return Arms;
}

static void branch(Use &Address, ArrayRef<Arm> Arms,
                   SmallVectorImpl<BranchInst *> &Branches) {
  auto *Access = cast<Instruction>(Address.getUser());
  for (auto [Condition, Pointer] : Arms.drop_back()) {
    Instruction *Then, *Else;
    SplitBlockAndInsertIfThenElse(Condition, Access->getIterator(), &Then,
                                  &Else);
    Branches.push_back(cast<BranchInst>(
        Then->getParent()->getSinglePredecessor()->getTerminator()));
    Instruction *Copy = Access->clone();
    Copy->insertBefore(Then->getIterator());
    setAddress(Copy->getOperandUse(Address.getOperandNo()), Pointer);
    if (!Access->getType()->isVoidTy()) {
      PHINode *Result = IRBuilder<>(Access).CreatePHI(Access->getType(), 2);
      Access->replaceAllUsesWith(Result);
      Result->addIncoming(Copy, Then->getParent());
      Result->addIncoming(Access, Else->getParent());
    }
    Access->moveBefore(Else->getIterator());
  }
  setAddress(Address, Arms.back().Pointer);
}

/// Keeps the exit test of a loop in the same space as the pointer that it
/// steps.
void AccessResolver::rewriteComparison(ICmpInst &Compare) {
  Value *Left = Compare.getOperand(0), *Right = Compare.getOperand(1);
  for (unsigned Space : SpaceSet::Named)
    if ((Twins.has(Left, Space) || Twins.has(Right, Space)) &&
        Twins.isExact(Left, Space) && Twins.isExact(Right, Space)) {
      Compare.setOperand(0, Twins.get(Left, Space));
      Compare.setOperand(1, Twins.get(Right, Space));
      Compare.setSameSign(false);
    }
}

void AccessResolver::decline(const Use &Address, SpaceSet Spaces) {
  Remarks.emit([&] {
    OptimizationRemarkMissed Remark(AddressSpacesPassName, "Generic",
                                    cast<Instruction>(Address.getUser()));
    Remark << "an access stays generic: ";
    if (Spaces.contains(ClusterSpace))
      return Remark << "its pointer may come from code that cannot be seen";
    Remark << "its pointer may be to ";
    ListSeparator Or(" or ");
    for (unsigned Space : SpaceSet::Named)
      if (Spaces.contains(Space))
        Remark << StringRef(Or) << spaceName(Space);
    return Remark << " memory";
  });
}

void AccessResolver::run() {
  scan();
  SmallVector<std::pair<Use *, SpaceSet>> Known, Mixed;
  for (Use *Address : Addresses) {
    // The back end has its own treatment for these.
    Value *Base = baseOf(*Address);
    if (isa<AllocaInst>(Base) ||
        (isa<Argument>(Base) && cast<Argument>(Base)->hasByValAttr()))
      continue;
    SpaceSet Spaces = spacesOf(*Address);
    std::optional<unsigned> Space = Spaces.single();
    if (Spaces.empty() ||
        (!Options.Final && Space.value_or(LocalSpace) == LocalSpace))
      continue;
    if (Space && hasFormFor(*Address, *Space))
      Known.emplace_back(Address, Spaces);
    else if (!Space && Mixed.size() < MaxBranches &&
             canBranch(*Address, Spaces))
      Mixed.emplace_back(Address, Spaces);
    else
      decline(*Address, Spaces);
  }

  for (auto [Address, Spaces] : Known)
    setAddress(*Address, Twins.get(*Address, *Spaces.single()));
  for (ICmpInst *Compare : Comparisons)
    rewriteComparison(*Compare);
  // A branch replaces a load with a phi that the analysis does not know, so all
  // questions come first.
  SmallVector<std::pair<Use *, SmallVector<Arm, 2>>> Choices;
  for (auto [Address, Spaces] : reverse(Mixed))
    Choices.emplace_back(Address, armsOf(*Address, Spaces));
  SmallVector<BranchInst *> Branches;
  for (auto &[Address, Arms] : Choices)
    branch(*Address, Arms, Branches);
  Twins.removeOriginals();

  for (unsigned Space : SpaceSet::Named) {
    auto InSpace = [&](const auto &Access) {
      return Access.second.contains(Space);
    };
    if (size_t Count = count_if(Known, InSpace))
      Remarks.emit([&] {
        return OptimizationRemark(
                   AddressSpacesPassName, "Resolved",
                   cast<Instruction>(find_if(Known, InSpace)->first->getUser()))
               << ore::NV("Accesses", Count)
               << (Count == 1 ? " access uses the " : " accesses use the ")
               << spaceName(Space) << " space";
      });
  }

  if (Branches.empty())
    return;
  unswitchLoops(F, Branches);
  Analyses.invalidate(F, PreservedAnalyses::none());
  FunctionPassManager CleanUp;
  CleanUp.addPass(SimplifyCFGPass());
  CleanUp.addPass(ADCEPass());
  CleanUp.run(F, Analyses);
}

static bool hasGenericAccess(Function &F) {
  SmallVector<Use *, 2> Addresses;
  for (Instruction &I : instructions(F)) {
    Addresses.clear();
    collectGenericAddresses(I, Addresses);
    for (Use *Address : Addresses) {
      const Value *Object = getUnderlyingObject(*Address);
      const auto *Parameter = dyn_cast<Argument>(Object);
      if (!isa<AllocaInst>(Object) && !(Parameter && Parameter->hasByValAttr()))
        return true;
    }
  }
  return false;
}

PreservedAnalyses
ResolveSpacesPass::run(Module &M, ModuleAnalysisManager &ModuleAnalyses) {
  if (none_of(M, hasGenericAccess))
    return PreservedAnalyses::all();
  auto &Analyses =
      ModuleAnalyses.getResult<FunctionAnalysisManagerModuleProxy>(M)
          .getManager();
  for (Function &F : M)
    if (applyAssumptions(F, Analyses))
      Analyses.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());

  std::optional<PointerOrigins> Origins(M);
  CalleeSpecializer Specializer;
  unsigned Depth = 0;
  for (; Depth < MaxCallDepth && Specializer.run(M, *Origins, Analyses);
       ++Depth)
    Origins.emplace(M);

  for (Function &F : M)
    if (!F.isDeclaration())
      AccessResolver(F, *Origins, Analyses, Options).run();
  if (Depth)
    GlobalDCEPass().run(M, ModuleAnalyses);
  return PreservedAnalyses::none();
}
