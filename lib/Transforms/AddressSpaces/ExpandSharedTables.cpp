//===- ExpandSharedTables.cpp - No shared address in an initialiser -------===//

#include "ReadOnlyUses.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "cudaclang/Transforms/AddressSpaces/ResolveSpaces.h"
#include "cudaclang/Transforms/AddressSpaces/Tables.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace cudaclang;

/// The variables whose initialisers mention a shared variable.
static SetVector<GlobalVariable *> findTables(Module &M) {
  SetVector<Constant *> Mentions;
  for (GlobalVariable &Variable : M.globals())
    if (Variable.getAddressSpace() == SharedSpace) {
      Variable.removeDeadConstantUsers();
      Mentions.insert(&Variable);
    }
  SetVector<GlobalVariable *> Tables;
  for (size_t Index = 0; Index < Mentions.size(); ++Index)
    for (User *U : Mentions[Index]->users()) {
      if (isa<ConstantExpr, ConstantAggregate>(U))
        Mentions.insert(cast<Constant>(U));
      else if (isa<GlobalVariable>(U) && !U->getName().starts_with("llvm."))
        Tables.insert(cast<GlobalVariable>(U));
    }
  return Tables;
}

/// Stores scalar by scalar, since the back end takes no aggregate of addresses.
static void fill(IRBuilder<> &Builder, Value *Address, Constant *Contents,
                 Align Alignment) {
  if (!isa<ConstantStruct, ConstantArray>(Contents)) {
    Builder.CreateAlignedStore(Contents, Address, Alignment);
    return;
  }
  const DataLayout &Layout = Builder.GetInsertBlock()->getDataLayout();
  for (Use &Element : Contents->operands()) {
    int64_t Offset = Layout.getIndexedOffsetInType(
        Contents->getType(),
        {Builder.getInt32(0), Builder.getInt32(Element.getOperandNo())});
    fill(Builder,
         Builder.CreateInBoundsPtrAdd(Address, Builder.getInt64(Offset)),
         cast<Constant>(Element), commonAlignment(Alignment, Offset));
  }
}

static Value *createCopy(GlobalVariable &Table, Function &F) {
  IRBuilder<> Builder(&F.getEntryBlock(), F.getEntryBlock().begin());
  AllocaInst *Copy = Builder.CreateAlloca(Table.getValueType());
  Copy->setAlignment(Table.getPointerAlignment(F.getDataLayout()));
  Builder.SetInsertPointPastAllocas(&F);
  fill(Builder, Copy, Table.getInitializer(), Copy->getAlign());
  return Copy;
}

/// Makes \p Address, and what is computed from it, use \p Generic instead.
static void redirect(Use &Address, Value *Generic) {
  auto *User = cast<Instruction>(Address.getUser());
  if (isa<AddrSpaceCastInst>(User) || isa<GetElementPtrInst>(User)) {
    Value *Replacement = Generic;
    if (isa<GetElementPtrInst>(User)) {
      Instruction *Copy = User->clone();
      Copy->mutateType(Generic->getType());
      Copy->setOperand(0, Generic);
      Copy->insertBefore(User->getIterator());
      Replacement = Copy;
    }
    while (!User->use_empty())
      redirect(*User->use_begin(), Replacement);
    User->eraseFromParent();
    return;
  }
  Address = Generic;
}

/// Whether redirect() can follow each use of \p Pointer.
static bool isRedirectable(Value *Pointer) {
  return all_of(Pointer->users(), [&](User *U) {
    if (isa<GEPOperator, AddrSpaceCastOperator>(U))
      return isRedirectable(U);
    return isa<LoadInst>(U) || spaceOf(Pointer) == GenericSpace;
  });
}

PreservedAnalyses ExpandSharedTablesPass::run(Module &M,
                                              ModuleAnalysisManager &) {
  SetVector<GlobalVariable *> Tables = findTables(M);
  for (GlobalVariable *Table : Tables) {
    Table->removeDeadConstantUsers();
    if (!Table->hasDefinitiveInitializer() ||
        !(Table->isConstant() || Table->hasLocalLinkage()) ||
        !isOnlyRead(*Table) || !isRedirectable(Table)) {
      M.getContext().emitError("the initialiser of '" +
                               demangle(Table->getName()) +
                               "' holds the address of a shared variable, "
                               "which has none until a block starts");
      continue;
    }
    convertUsersOfConstantsToInstructions(Table);
    DenseMap<Function *, Value *> Copies;
    while (!Table->use_empty()) {
      auto *User = cast<Instruction>(Table->user_back());
      Value *&Copy = Copies[User->getFunction()];
      if (!Copy) {
        Copy = createCopy(*Table, *User->getFunction());
        OptimizationRemarkEmitter(User->getFunction()).emit([&] {
          return OptimizationRemark(AddressSpacesPassName, "SharedTable", User)
                 << "a table of shared addresses is built at run time";
        });
      }
      redirect(*find(User->operands(), Table), Copy);
    }
    Table->eraseFromParent();
  }
  return Tables.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
