//===- Registration.cpp - How a host module meets the run-time ------------===//
//
// On the host, the symbol of a __managed__ variable is a pointer to it, as
// under nvcc. The run-time sets the pointers when it is asked to load the
// module, and each use asks first.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::dialect;

/// The function that the run-time calls with the module's handle, if any.
static Function *findRegistrar(Module &M) {
  for (Function &F : M)
    if (F.getName().starts_with("__cudaRegisterLinkedBinary") && F.hasOneUse())
      return cast<Function>(cast<CallBase>(F.user_back())->getArgOperand(0));
  return M.getFunction("__cuda_register_globals");
}

/// Makes a function that has the run-time load the module, once.
static Function *createLoader(Module &M, Function &Registrar) {
  Builder B(&*Registrar.getEntryBlock().getFirstInsertionPt());
  auto NewVariable = [&](Type *T, StringRef Name) {
    return new GlobalVariable(M, T, false, GlobalValue::InternalLinkage,
                              Constant::getNullValue(T), Name);
  };
  GlobalVariable *Handle = NewVariable(B.getPtrTy(), "__cuda_managed_handle");
  GlobalVariable *Loaded = NewVariable(B.getInt8Ty(), "__cuda_managed_loaded");
  B.CreateStore(Registrar.getArg(0), Handle);

  Function *Loader =
      Function::Create(FunctionType::get(B.getVoidTy(), false),
                       GlobalValue::InternalLinkage, "__cuda_load_managed", M);
  auto NewBlock = [&] {
    return BasicBlock::Create(M.getContext(), "", Loader);
  };
  BasicBlock *Entry = NewBlock(), *Load = NewBlock(), *Done = NewBlock();
  B.SetInsertPoint(Entry);
  LoadInst *Flag = B.CreateLoad(B.getInt8Ty(), Loaded);
  Flag->setAtomic(AtomicOrdering::Acquire);
  B.CreateCondBr(B.CreateIsNull(Flag), Load, Done);
  B.SetInsertPoint(Load);
  B.CreateStore(callFunction(B, "__cudaInitModule", B.getInt8Ty(),
                             B.CreateLoad(B.getPtrTy(), Handle)),
                Loaded)
      ->setAtomic(AtomicOrdering::Release);
  B.CreateBr(Done);
  B.SetInsertPoint(Done);
  B.CreateRetVoid();
  return Loader;
}

/// Has each variable whose initialiser holds \p Address set at start-up
/// instead.
static void initializeLate(Constant &Address, Function &Registration) {
  for (User *U : to_vector(Address.users())) {
    auto *Holder = dyn_cast<GlobalVariable>(U);
    if (!Holder) {
      if (auto *Derived = dyn_cast<Constant>(U))
        initializeLate(*Derived, Registration);
      continue;
    }
    Builder(Registration.back().getTerminator())
        .CreateStore(Holder->getInitializer(), Holder);
    Holder->setConstant(false);
    Holder->setInitializer(Constant::getNullValue(Holder->getValueType()));
  }
}

static void replaceWithPointer(GlobalVariable &Shadow, Function *Loader) {
  Module &M = *Shadow.getParent();
  auto *Pointer = new GlobalVariable(
      M, Shadow.getType(), false, Shadow.getLinkage(),
      Shadow.isDeclaration() ? nullptr
                             : Constant::getNullValue(Shadow.getType()));
  Pointer->takeName(&Shadow);
  Pointer->setComdat(Shadow.getComdat());
  Pointer->setVisibility(Shadow.getVisibility());

  convertUsersOfConstantsToInstructions(&Shadow);
  Shadow.removeDeadConstantUsers();
  for (Use &U : make_early_inc_range(Shadow.uses())) {
    auto *Call = dyn_cast<CallInst>(U.getUser());
    if (Call && Call->getCalledOperand()->getName() == "__cudaRegisterVar") {
      Call->setCalledFunction(M.getOrInsertFunction("__cudaRegisterManagedVar",
                                                    Call->getFunctionType()));
      U = Pointer;
      continue;
    }
    auto *Phi = dyn_cast<PHINode>(U.getUser());
    Builder B(Phi ? Phi->getIncomingBlock(U)->getTerminator()
                  : cast<Instruction>(U.getUser()));
    if (Loader)
      B.CreateCall(Loader);
    U = B.CreateLoad(Shadow.getType(), Pointer);
  }
  Shadow.eraseFromParent();
}

static void registerManaged(Module &M, ArrayRef<GlobalVariable *> Managed) {
  Function *Registrar = findRegistrar(M);
  Function *Loader = Registrar ? createLoader(M, *Registrar) : nullptr;
  removeFromUsedLists(M, [&](Constant *C) { return is_contained(Managed, C); });
  for (GlobalVariable *Shadow : Managed) {
    if (Function *Registration = M.getFunction("__cuda_module_ctor"))
      initializeLate(*Shadow, *Registration);
    replaceWithPointer(*Shadow, Loader);
  }
}

/// The constructors of a file's own objects may launch its kernels.
static void registerFirst(Module &M) {
  GlobalVariable *List = M.getNamedGlobal("llvm.global_ctors");
  Function *Registration = M.getFunction("__cuda_module_ctor");
  if (!List || !Registration)
    return;
  auto *Old = cast<ConstantArray>(List->getInitializer());
  SmallVector<Constant *> Entries;
  for (Value *Entry : Old->operand_values())
    Entries.push_back(cast<Constant>(Entry));
  std::stable_partition(Entries.begin(), Entries.end(), [&](Constant *Entry) {
    return Entry->getOperand(1) == Registration;
  });
  List->setInitializer(ConstantArray::get(Old->getType(), Entries));
}

void dialect::adjustRegistration(Module &M,
                                 ArrayRef<GlobalVariable *> Managed) {
  if (!Managed.empty())
    registerManaged(M, Managed);
  registerFirst(M);
}
