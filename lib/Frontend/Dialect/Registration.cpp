//===- Registration.cpp - How a host module meets the run-time ------------===//
//
// Clang handles a __managed__ variable X as for HIP: X becomes a pointer, which
// each use loads, and X.managed keeps the type. CUDA's run-time takes other
// arguments, and sets the pointers only once it is asked to load the module.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"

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

static void registerManagedVariables(Module &M) {
  Function *Loader = nullptr;
  for (GlobalVariable &Shadow : make_early_inc_range(M.globals())) {
    StringRef Name = Shadow.getName();
    if (!Name.consume_back(".managed"))
      continue;
    GlobalVariable *Pointer = M.getNamedGlobal(Name);
    Function *Registrar = findRegistrar(M);
    if (!Loader && Registrar)
      Loader = createLoader(M, *Registrar);
    Pointer->setAlignment(M.getDataLayout().getPointerABIAlignment(0));
    for (User *U : to_vector(Pointer->users())) {
      Builder B(cast<Instruction>(U));
      if (auto *Load = dyn_cast<LoadInst>(U)) {
        Load->setAlignment(*Pointer->getAlign());
        if (Loader)
          B.CreateCall(Loader);
        continue;
      }
      // From (handle, pointer, shadow, name, size, alignment).
      auto &Call = *cast<CallInst>(U);
      Value *DeviceName = Call.getArgOperand(3), *No = B.getInt32(0);
      callFunction(B, "__cudaRegisterManagedVar", B.getVoidTy(),
                   {Call.getArgOperand(0), Pointer, DeviceName, DeviceName, No,
                    Call.getArgOperand(4), No, No});
      Call.eraseFromParent();
    }
    if (Shadow.use_empty())
      Shadow.eraseFromParent();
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

void dialect::adjustRegistration(Module &M) {
  registerManagedVariables(M);
  registerFirst(M);
}
