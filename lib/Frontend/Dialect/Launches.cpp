//===- Launches.cpp - Launches from device code ---------------------------===//
//
// Clang fills a buffer from cudaGetParameterBuffer and then launches with the
// geometry. The device run-time of these GPUs wants the geometry first, so the
// arguments are gathered on the stack and copied once that is known.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::dialect;

/// \p Launch has the arguments (kernel, buffer, grid, block, bytes, stream).
static void lowerLaunch(CallInst &Launch, StringRef Launcher) {
  auto *Request = dyn_cast<CallInst>(Launch.getArgOperand(1));
  if (!Request || !Request->getCalledFunction() || !Launch.use_empty() ||
      sourceName(*Request->getCalledFunction()) != "cudaGetParameterBuffer")
    return;
  auto *Size = dyn_cast<ConstantInt>(Request->getArgOperand(1));
  if (!Size)
    return;
  const Align Alignment(16);
  Builder B(&Launch.getFunction()->getEntryBlock().front());
  AllocaInst *Gathered =
      B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Size->getZExtValue()));
  Gathered->setAlignment(Alignment);
  replaceCall(B, *Request, Gathered);

  B.SetInsertPoint(&Launch);
  SmallVector<Value *> Given = argumentsOf(Launch);
  auto *Buffer = cast<CallInst>(
      callFunction(B, "__cudaCDP2GetParameterBufferV2", B.getPtrTy(),
                   {Given[0], Given[2], Given[3], Given[4]}));
  AttributeList ByValue =
      AttributeList::get(B.getContext(), {}, {},
                         {AttributeSet(), Launch.getParamAttributes(2),
                          Launch.getParamAttributes(3)});
  Buffer->setAttributes(ByValue);
  Buffer->getCalledFunction()->setAttributes(ByValue);
  B.SetInsertPoint(
      SplitBlockAndInsertIfThen(B.CreateIsNotNull(Buffer), &Launch, false));
  B.CreateMemCpy(Buffer, Alignment, Gathered, Alignment, Size);
  callFunction(B, Launcher, B.getInt32Ty(), {Buffer, Given[5]});
  Launch.eraseFromParent();
}

void dialect::lowerLaunches(Module &M) {
  StringRef Launcher = M.getFunction("__cudaCDP2LaunchDevice_ptsz")
                           ? "__cudaCDP2LaunchDeviceV2_ptsz"
                           : "__cudaCDP2LaunchDeviceV2";
  for (Function &F : M)
    if (!F.isDeclaration() && sourceName(F) == "cudaLaunchDevice")
      for (User *U : to_vector(F.users()))
        if (auto *Launch = dyn_cast<CallInst>(U))
          lowerLaunch(*Launch, Launcher);
}
