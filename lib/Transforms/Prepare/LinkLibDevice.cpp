//===- LinkLibDevice.cpp - Supply the math library ------------------------===//

#include "cudaclang/Transforms/Prepare/LinkLibDevice.h"
#include "cudaclang/Support/Toolkit.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace cudaclang;

/// The stem of the libdevice function that stands in for \p I, or nothing if
/// the back end can compile \p I.
static StringRef libDeviceStem(const Instruction &I) {
  // The back end's x - trunc(x / y) * y is not exact.
  if (I.getOpcode() == Instruction::FRem)
    return "fmod";
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return "";
  bool MayApproximate =
      I.getType()->getScalarType()->isFloatTy() && I.hasApproxFunc();
  switch (Call->getIntrinsicID()) {
  case Intrinsic::sin:
  case Intrinsic::cos:
  case Intrinsic::tanh:
    if (MayApproximate)
      return "";
    [[fallthrough]];
  case Intrinsic::acos:
  case Intrinsic::asin:
  case Intrinsic::atan:
  case Intrinsic::atan2:
  case Intrinsic::cosh:
  case Intrinsic::exp:
  case Intrinsic::exp10:
  case Intrinsic::exp2:
  case Intrinsic::ldexp:
  case Intrinsic::log:
  case Intrinsic::log10:
  case Intrinsic::log2:
  case Intrinsic::pow:
  case Intrinsic::powi:
  case Intrinsic::sinh:
  case Intrinsic::tan:
    return Intrinsic::getBaseName(Call->getIntrinsicID()).split('.').second;
  default:
    return "";
  }
}

/// Calls libdevice on scalars. It has no half precision: float serves.
static Value *callLibDevice(IRBuilder<> &Builder, StringRef Stem,
                            SmallVector<Value *, 2> Arguments) {
  Type *Result = Arguments.front()->getType();
  Type *Real = Result->isDoubleTy() ? Result : Builder.getFloatTy();
  SmallVector<Type *, 2> Types;
  for (Value *&Argument : Arguments) {
    Argument = Argument->getType()->isIntegerTy()
                   ? Builder.CreateSExt(Argument, Builder.getInt32Ty())
                   : Builder.CreateFPExt(Argument, Real);
    Types.push_back(Argument->getType());
  }
  FunctionCallee Callee =
      Builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          ("__nv_" + Stem + (Real->isFloatTy() ? "f" : "")).str(),
          FunctionType::get(Real, Types, /*isVarArg=*/false));
  return Builder.CreateFPTrunc(Builder.CreateCall(Callee, Arguments), Result);
}

static void lowerToLibDevice(Instruction &I) {
  StringRef Stem = libDeviceStem(I);
  if (Stem.empty())
    return;
  SmallVector<Value *, 2> Operands(isa<CallBase>(I) ? cast<CallBase>(I).args()
                                                    : I.operands());
  if (any_of(Operands, [](const Value *V) {
        Type *Scalar = V->getType()->getScalarType();
        return V->getType()->isScalableTy() ||
               Scalar->getScalarSizeInBits() >
                   (Scalar->isIntegerTy() ? 32 : 64);
      }))
    return;

  IRBuilder<> Builder(&I);
  Value *Result = PoisonValue::get(I.getType());
  if (auto *Vector = dyn_cast<FixedVectorType>(I.getType())) {
    for (unsigned Lane : seq(Vector->getNumElements())) {
      SmallVector<Value *, 2> Scalars;
      for (Value *V : Operands)
        Scalars.push_back(V->getType()->isVectorTy()
                              ? Builder.CreateExtractElement(V, Lane)
                              : V);
      Result = Builder.CreateInsertElement(
          Result, callLibDevice(Builder, Stem, Scalars), Lane);
    }
  } else {
    Result = callLibDevice(Builder, Stem, Operands);
  }
  Result->takeName(&I);
  I.replaceAllUsesWith(Result);
  I.eraseFromParent();
}

/// libdevice returns the two results through memory; two calls are simpler.
static void splitSinCos(Module &M) {
  for (Function &F : M)
    if (F.getIntrinsicID() == Intrinsic::sincos)
      for (User *U : make_early_inc_range(F.users())) {
        auto *Call = cast<CallInst>(U);
        IRBuilder<> Builder(Call);
        Value *Both = PoisonValue::get(Call->getType());
        for (auto [Index, Part] :
             enumerate(ArrayRef<Intrinsic::ID>{Intrinsic::sin, Intrinsic::cos}))
          Both = Builder.CreateInsertValue(
              Both,
              Builder.CreateUnaryIntrinsic(Part, Call->getArgOperand(0), Call),
              Index);
        Call->replaceAllUsesWith(Both);
        Call->eraseFromParent();
      }
}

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
  splitSinCos(M);
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      lowerToLibDevice(I);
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
  // The linker reports its own errors to the context.
  Linker::linkModules(M, std::move(*Library), Linker::LinkOnlyNeeded,
                      [&](Module &Linked, const StringSet<> &Names) {
                        for (StringRef Name : Names.keys())
                          if (Function *F = Linked.getFunction(Name);
                              F && !F->isDeclaration())
                            adopt(*F, Options);
                      });
  reflectPrecision(M, "__CUDA_PREC_SQRT", "nvvm-reflect-prec-sqrt");
  reflectPrecision(M, "__CUDA_PREC_DIV", "nvvm-reflect-prec-div");
  return PreservedAnalyses::none();
}
