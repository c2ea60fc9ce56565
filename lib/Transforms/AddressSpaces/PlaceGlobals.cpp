//===- PlaceGlobals.cpp - Move variables out of address space 0 -----------===//

#include "cudaclang/Transforms/AddressSpaces/PlaceGlobals.h"
#include "cudaclang/Analysis/Origins/PointerOrigins.h"
#include "cudaclang/Transforms/AddressSpaces/ResolveSpaces.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace cudaclang;

/// What one module may put in constant memory.
static constexpr uint64_t ConstantBytes = 64 * 1024;

std::optional<unsigned> cudaclang::parseSpaceName(StringRef Name) {
  return StringSwitch<std::optional<unsigned>>(Name.trim("._"))
      .Case("shared", SharedSpace)
      .Cases({"const", "constant"}, ConstantSpace)
      .Cases({"global", "device"}, GlobalSpace)
      .Default(std::nullopt);
}

static std::string quoted(const Value &Variable) {
  return "'" + demangle(Variable.getName()) + "'";
}

/// The first instruction found that uses \p C, for remarks.
static const Instruction *someUser(const Constant &C) {
  for (const User *U : C.users()) {
    if (const auto *I = dyn_cast<Instruction>(U))
      return I;
    if (const auto *Expression = dyn_cast<ConstantExpr>(U))
      if (const Instruction *I = someUser(*Expression))
        return I;
  }
  return nullptr;
}

/// Returns the new variable.
static GlobalVariable *place(GlobalVariable &Old, unsigned Space) {
  auto *New = new GlobalVariable(
      *Old.getParent(), Old.getValueType(), Old.isConstant(), Old.getLinkage(),
      Old.hasInitializer() ? Old.getInitializer() : nullptr, "", &Old,
      GlobalValue::NotThreadLocal, Space);
  New->copyAttributesFrom(&Old);
  New->copyMetadata(&Old, 0);
  New->setComdat(Old.getComdat());
  New->setSection("");
  New->takeName(&Old);
  // Accesses may count on the alignment that the old variable got by default.
  New->setAlignment(Old.getPointerAlignment(Old.getDataLayout()));
  Old.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(New, Old.getType()));
  Old.eraseFromParent();

  // Clang leaves string literals and the like for us; that is no news.
  if (const Instruction *User = New->hasPrivateLinkage() && Space == GlobalSpace
                                    ? nullptr
                                    : someUser(*New))
    OptimizationRemarkEmitter(User->getFunction()).emit([&] {
      return OptimizationRemark(AddressSpacesPassName, "Placed", User)
             << quoted(*New) << " is placed in " << spaceName(Space)
             << " memory";
    });
  return New;
}

/// Whether every use takes \p Variable's address as a generic one.
static bool isMovable(const GlobalVariable &Variable) {
  Variable.removeDeadConstantUsers();
  return Variable.getAddressSpace() == GenericSpace ||
         all_of(Variable.users(), [](const User *U) {
           return isa<ConstantExpr>(U) && isa<AddrSpaceCastOperator>(U) &&
                  spaceOf(U) == GenericSpace;
         });
}

/// The variables whose space the user has stated.
static MapVector<GlobalVariable *, unsigned>
statedSpaces(Module &M, const Placements &Requested) {
  DenseMap<GlobalVariable *, unsigned> Annotated;
  if (const NamedMDNode *Annotations = M.getNamedMetadata("nvvm.annotations"))
    for (const MDNode *Entry : Annotations->operands())
      if (Entry->getNumOperands())
        if (auto *Variable = mdconst::dyn_extract_or_null<GlobalVariable>(
                Entry->getOperand(0)))
          for (const MDOperand &Key : drop_begin(Entry->operands()))
            if (const auto *Name = dyn_cast_or_null<MDString>(Key))
              if (auto Space = parseSpaceName(Name->getString()))
                Annotated[Variable] = *Space;
  for (StringRef Name : Requested.keys())
    if (!M.getNamedGlobal(Name))
      M.getContext().emitError("there is no variable '" + Name + "' to place");

  MapVector<GlobalVariable *, unsigned> Stated;
  for (GlobalVariable &Variable : M.globals()) {
    unsigned Space = Requested.lookup(Variable.getName());
    if (!Space)
      Space = Annotated.lookup_or(
          &Variable,
          parseSpaceName(Variable.getSection()).value_or(GenericSpace));
    if (!Space || Space == Variable.getAddressSpace())
      continue;
    if (isMovable(Variable))
      Stated[&Variable] = Space;
    else
      M.getContext().emitError("cannot place " + quoted(Variable) + " in " +
                               spaceName(Space) + " memory: it is in " +
                               spaceName(Variable.getAddressSpace()) +
                               " memory");
  }
  return Stated;
}

/// Zero passes for no value, since many front ends can write nothing else.
static void checkSharedInitializer(GlobalVariable &Variable) {
  if (!Variable.hasInitializer())
    return;
  const Constant *Value = Variable.getInitializer();
  if (!isa<UndefValue>(Value) && !Value->isNullValue())
    Variable.getContext().emitError("shared variable " + quoted(Variable) +
                                    " cannot have an initialiser");
  Variable.setInitializer(UndefValue::get(Variable.getValueType()));
}

static void checkConstantStores(const Module &M,
                                const PointerOrigins &Origins) {
  for (const Function &F : M)
    for (const Instruction &I : instructions(F)) {
      if (!isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(I))
        continue;
      const PointsTo &Address = Origins.of(I.getOperand(isa<StoreInst>(I)));
      if (Address.Spaces == SpaceSet(ConstantSpace) && !Address.Targets.empty())
        M.getContext().diagnose(DiagnosticInfoUnsupported(
            F,
            "store to constant variable " +
                quoted(*Origins.objectOf(Address.Targets.front()).Definition),
            I.getDebugLoc()));
    }
}

static bool isUnplaced(const GlobalVariable &Variable) {
  return Variable.getAddressSpace() == GenericSpace &&
         !Variable.getName().starts_with("llvm.");
}

static bool mayGoToConstantMemory(const GlobalVariable &Variable) {
  // Clang's images of local arrays are typically indexed by thread, and
  // constant memory serves a warp one address at a time.
  return isUnplaced(Variable) && Variable.hasDefinitiveInitializer() &&
         (Variable.isConstant() || Variable.hasLocalLinkage()) &&
         !Variable.getName().starts_with("__const.") &&
         !Variable.getInitializer()->needsRelocation();
}

static uint64_t paddedSize(const GlobalVariable &Variable) {
  const DataLayout &Layout = Variable.getDataLayout();
  return Layout.getTypeAllocSize(Variable.getValueType()) +
         Layout.getPreferredAlign(&Variable).value() - 1;
}

PreservedAnalyses PlaceGlobalsPass::run(Module &M, ModuleAnalysisManager &) {
  auto Stated = statedSpaces(M, Requested);
  for (auto [Variable, Space] : Stated) {
    // Unless it is declared constant, the host may fill constant memory.
    if (Space == ConstantSpace && !Variable->isConstant() &&
        !Variable->isDeclaration())
      Variable->setExternallyInitialized(true);
    place(*Variable, Space);
  }

  uint64_t Used = 0;
  for (GlobalVariable &Variable : M.globals())
    if (Variable.getAddressSpace() == SharedSpace)
      checkSharedInitializer(Variable);
    else if (Variable.getAddressSpace() == ConstantSpace &&
             Variable.getValueType()->isSized())
      Used += paddedSize(Variable);

  SmallPtrSet<GlobalVariable *, 8> Constants;
  if (Used || any_of(M.globals(), mayGoToConstantMemory)) {
    PointerOrigins Origins(M);
    checkConstantStores(M, Origins);
    // The host can write what is listed in llvm.used.
    SmallVector<GlobalValue *> Kept;
    collectUsedGlobalVariables(M, Kept, /*CompilerUsed=*/false);
    collectUsedGlobalVariables(M, Kept, /*CompilerUsed=*/true);
    SmallPtrSet<GlobalValue *, 8> Exported(from_range, Kept);
    for (GlobalVariable &Variable : M.globals())
      if (mayGoToConstantMemory(Variable) && !Exported.contains(&Variable) &&
          !Origins.objectOf(Variable).mayBeWritten() &&
          Used + paddedSize(Variable) <= ConstantBytes) {
        Used += paddedSize(Variable);
        Constants.insert(&Variable);
      }
  }

  for (GlobalVariable &Variable : make_early_inc_range(M.globals()))
    if (Constants.contains(&Variable))
      place(Variable, ConstantSpace)->setConstant(true);
    else if (isUnplaced(Variable))
      place(Variable, GlobalSpace);
  return PreservedAnalyses::none();
}
