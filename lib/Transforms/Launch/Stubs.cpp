//===- Stubs.cpp - Make launch stubs choose a variant ---------------------===//
//
// Before:   cudaLaunchKernel(k, grid, block, args, shared, stream)
// After:    __cudaclang_launch(k, grid, block, args, shared, stream, &plan)
//           and each variant is registered beside k, under a private address.
// The stub's own address still names the original kernel, so launches by
// address, attributes and occupancy queries never see a variant.
//
//===----------------------------------------------------------------------===//

#include "Stubs.h"
#include "cudaclang/Runtime/Launch.h"
#include "cudaclang/Transforms/Launch/Plans.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;
using namespace cudaclang;

/// Operands of __cudaRegisterFunction.
enum : unsigned { HandleOperand = 1, SymbolOperand = 2, NameOperand = 3 };

MapVector<StringRef, Stub> cudaclang::findStubs(const Module &Host) {
  MapVector<StringRef, Stub> Stubs;
  Function *Register = Host.getFunction("__cudaRegisterFunction");
  if (!Register)
    return Stubs;
  for (User *U : Register->users()) {
    auto *Call = dyn_cast<CallBase>(U);
    if (!Call || Call->arg_size() <= NameOperand)
      continue;
    auto *Function =
        dyn_cast<llvm::Function>(Call->getArgOperand(HandleOperand));
    if (StringRef Name;
        Function && !Function->isDeclaration() &&
        getConstantStringInfo(Call->getArgOperand(NameOperand), Name))
      Stubs[Name] = {Function, Call};
  }
  return Stubs;
}

CallInst *cudaclang::findLaunch(Function &Stub) {
  for (Instruction &I : instructions(Stub))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->getCalledFunction() &&
        is_contained({"cudaLaunchKernel", "cudaLaunchKernel_ptsz"},
                     Call->getCalledFunction()->getName()))
      return Call;
  return nullptr;
}

/// Lays down the runtime::Variants of \p Plan and registers its entries.
static Constant *describe(const LaunchPlan &Plan, const Stub &Original,
                          Function &Launch) {
  Module &Host = *Launch.getParent();
  IRBuilder<> Builder(Original.Registration);
  auto Define = [&](Constant *Contents, const Twine &Name) {
    auto *Variable = new GlobalVariable(Host, Contents->getType(), true,
                                        GlobalValue::InternalLinkage, Contents,
                                        Plan.Kernel + Name);
    Variable->setAlignment(Align::Of<runtime::Variants>());
    return Variable;
  };

  SmallVector<Constant *> Strings;
  for (const std::string &Variant : Plan.Variants)
    Strings.push_back(Builder.CreateGlobalString(Variant));
  Constant *Names =
      Define(ConstantArray::get(
                 ArrayType::get(Builder.getPtrTy(), Strings.size()), Strings),
             "$names");
  for (auto [Index, Name] : enumerate(Strings)) {
    auto *Registration = cast<CallBase>(Original.Registration->clone());
    Registration->setArgOperand(
        HandleOperand,
        Builder.CreateConstGEP1_32(Builder.getPtrTy(), Names, Index));
    Registration->setArgOperand(SymbolOperand, Name);
    Registration->setArgOperand(NameOperand, Name);
    Builder.Insert(Registration);
  }

  ArrayRef Bytes(reinterpret_cast<const uint8_t *>(Plan.Mappings.data()),
                 Plan.Mappings.size() * sizeof(runtime::Mapping));
  Function *Guard = Host.getFunction(Plan.guardName());
  Guard->setLinkage(GlobalValue::InternalLinkage);
  return Define(
      ConstantStruct::getAnon(
          {&Launch, Guard,
           Define(ConstantDataArray::get(Host.getContext(), Bytes),
                  "$mappings"),
           Names,
           cast<Constant>(Original.Registration->getArgOperand(NameOperand)),
           Builder.getInt32(Plan.Mappings.size()),
           Builder.getInt32(Plan.NumParameters),
           Builder.getInt32(Launch.getName().ends_with("_ptsz"))}),
      "$plan");
}

Expected<bool> cudaclang::rewriteLaunchStubs(Module &Host,
                                             const LaunchPlans &Plans) {
  if (Plans.Kernels.empty())
    return false;
  MapVector<StringRef, Stub> Stubs = findStubs(Host);
  Linker Guards(Host);
  bool Changed = false;
  for (const LaunchPlan &Plan : Plans.Kernels) {
    Stub Original = Stubs.lookup(Plan.Kernel);
    CallInst *Launch =
        Original.Function ? findLaunch(*Original.Function) : nullptr;
    if (!Launch)
      continue;
    Expected<std::unique_ptr<Module>> Guard = Plan.readGuard(Host);
    if (!Guard)
      return Guard.takeError();
    if (Guards.linkInModule(std::move(*Guard)))
      return createStringError("cannot link the guard of '" + Plan.Kernel +
                               "'");

    // Keeping the leading arguments keeps the platform's way of passing dim3.
    SmallVector<Value *> Arguments(Launch->args());
    Arguments.push_back(describe(Plan, Original, *Launch->getCalledFunction()));
    SmallVector<Type *> Types(Launch->getFunctionType()->params());
    Types.push_back(Arguments.back()->getType());
    IRBuilder<> Builder(Launch);
    CallInst *Chooser = Builder.CreateCall(
        Host.getOrInsertFunction(
            "__cudaclang_launch",
            FunctionType::get(Launch->getType(), Types, false)),
        Arguments);
    Chooser->setAttributes(Launch->getAttributes());
    Launch->replaceAllUsesWith(Chooser);
    Launch->eraseFromParent();
    Changed = true;
  }
  return Changed;
}
