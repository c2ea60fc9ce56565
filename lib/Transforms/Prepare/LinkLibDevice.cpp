//===- LinkLibDevice.cpp - Supply the math library ------------------------===//

#include "cudaclang/Transforms/Prepare/LinkLibDevice.h"
#include "LowerMath.h"
#include "cudaclang/Support/Toolkit.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace cudaclang;

static bool needsLibDevice(const Module &M) {
  return any_of(M, [](const Function &F) {
    return F.isDeclaration() && F.getName().starts_with("__nv_") &&
           !F.use_empty();
  });
}

/// Opens libdevice without reading its function bodies.
static Expected<std::unique_ptr<Module>> openLibDevice(std::string Path,
                                                       LLVMContext &Context) {
  if (Path.empty()) {
    Expected<Toolkit> Cuda = Toolkit::find();
    if (!Cuda)
      return Cuda.takeError();
    Path = Cuda->LibDevice;
  }
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  auto Library = getOwningLazyBitcodeModule(std::move(*Buffer), Context);
  if (!Library)
    return createFileError(Path, Library.takeError());
  return Library;
}

/// Makes a function that came from libdevice a private part of its module.
static void adopt(Function &F, const LibDeviceOptions &Options) {
  F.setLinkage(GlobalValue::InternalLinkage);
  auto *Flush = mdconst::dyn_extract_or_null<ConstantInt>(
      F.getParent()->getModuleFlag("nvvm-reflect-ftz"));
  if (Flush && !Flush->isZero())
    F.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
  if (!Options.FuseMultiplyAdd)
    return;
  // What must not fuse there is written with intrinsics like mul.rn.
  for (Instruction &I : instructions(F))
    if (is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul},
                     I.getOpcode()))
      I.setHasAllowContract(true);
}

/// Answers \p Query from a module flag, and with "precise" if there is none.
/// LLVM's nvvm-reflect would always answer "approximate".
static void reflectPrecision(Module &M, StringRef Query, StringRef FlagName) {
  Function *Reflect = M.getFunction("__nvvm_reflect");
  if (!Reflect)
    return;
  auto *Flag =
      mdconst::dyn_extract_or_null<ConstantInt>(M.getModuleFlag(FlagName));
  for (User *U : make_early_inc_range(Reflect->users())) {
    auto *Call = dyn_cast<CallInst>(U);
    StringRef Asked;
    if (Call && Call->arg_size() == 1 && Call->getType()->isIntegerTy() &&
        getConstantStringInfo(Call->getArgOperand(0), Asked) &&
        Asked == Query) {
      Call->replaceAllUsesWith(
          ConstantInt::get(Call->getType(), !Flag || !Flag->isZero()));
      Call->eraseFromParent();
    }
  }
}

PreservedAnalyses LinkLibDevicePass::run(Module &M, ModuleAnalysisManager &) {
  lowerMath(M);
  if (!needsLibDevice(M))
    return PreservedAnalyses::none();

  auto Library = openLibDevice(Options.Path, M.getContext());
  if (!Library) {
    M.getContext().emitError("this code needs libdevice: " +
                             toString(Library.takeError()));
    return PreservedAnalyses::none();
  }
  (*Library)->setTargetTriple(M.getTargetTriple());
  (*Library)->setDataLayout(M.getDataLayout());
  SmallPtrSet<const Function *, 32> Own;
  for (const Function &F : M)
    if (!F.isDeclaration())
      Own.insert(&F);
  // The linker reports its own errors to the context.
  Linker::linkModules(M, std::move(*Library), Linker::LinkOnlyNeeded);
  for (Function &F : M)
    if (!F.isDeclaration() && !Own.contains(&F))
      adopt(F, Options);
  reflectPrecision(M, "__CUDA_PREC_SQRT", "nvvm-reflect-prec-sqrt");
  reflectPrecision(M, "__CUDA_PREC_DIV", "nvvm-reflect-prec-div");
  return PreservedAnalyses::none();
}
