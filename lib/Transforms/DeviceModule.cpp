//===- DeviceModule.cpp - Accepting IR from any front end -----------------===//

#include "cudaclang/Transforms/DeviceModule.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace cudaclang;

static std::string deviceLayout(bool ShortPointers) {
  std::string Layout = Triple(DeviceTriple).computeDataLayout();
  return ShortPointers
             ? Layout.insert(Layout.find('-'), "-p3:32:32-p4:32:32-p7:32:32")
             : Layout;
}

/// Whether the size of \p T depends on the choice of short pointers.
static bool holdsShortPointer(Type *T) {
  if (T->isPointerTy())
    return is_contained({SharedSpace, ConstantSpace, ClusterSpace},
                        T->getPointerAddressSpace());
  return any_of(T->subtypes(), holdsShortPointer);
}

/// Whether the front end may have relied on the size of such pointers.
static bool exposesPointerSize(const Module &M) {
  SmallPtrSet<Type *, 32> LaidOut;
  for (const GlobalVariable &Variable : M.globals())
    LaidOut.insert(Variable.getValueType());
  for (const Function &F : M) {
    if (isKernel(F) || !(F.isIntrinsic() || F.hasLocalLinkage()))
      LaidOut.insert(F.getFunctionType());
    for (const Argument &Parameter : F.args())
      if (Type *Pointee = Parameter.getPointeeInMemoryValueType())
        LaidOut.insert(Pointee);
    for (const Instruction &I : instructions(F)) {
      if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I))
        LaidOut.insert(GEP->getSourceElementType());
      else if (const auto *Call = dyn_cast<CallBase>(&I))
        LaidOut.insert(Call->isInlineAsm() ? Call->getFunctionType()
                                           : Type::getVoidTy(M.getContext()));
      else if (Type *Accessed = I.getAccessType())
        LaidOut.insert(Accessed);
    }
  }
  return any_of(LaidOut, holdsShortPointer);
}

/// Whether \p Layout could be that of some version of 64-bit NVPTX.
static bool isDeviceLayout(const DataLayout &Layout) {
  return Layout.isLittleEndian() && Layout.getPointerSizeInBits() == 64 &&
         Layout.getABIIntegerTypeAlignment(64) == 8 &&
         Layout.getAllocaAddrSpace() == GenericSpace &&
         Layout.getProgramAddressSpace() == GenericSpace &&
         !Layout.getStringRepresentation().empty() &&
         !StringRef(Layout.getStringRepresentation()).contains("m:");
}

Error cudaclang::adoptDeviceModule(Module &M) {
  const Triple &Given = M.getTargetTriple();
  if (!Given.empty() && Given.getArch() != Triple::nvptx64)
    return createStringError("'" + M.getModuleIdentifier() +
                             "' is for target '" + Given.str() + "', not " +
                             DeviceTriple);
  bool HasLayout = !M.getDataLayoutStr().empty();
  if (HasLayout && !isDeviceLayout(M.getDataLayout()))
    return createStringError("'" + M.getModuleIdentifier() +
                             "' has data layout '" + M.getDataLayoutStr() +
                             "', which is not that of " + DeviceTriple);
  M.setTargetTriple(Triple(DeviceTriple));
  M.setDataLayout(
      deviceLayout(M.getDataLayout().getPointerSizeInBits(SharedSpace) == 32 ||
                   !exposesPointerSize(M)));
  return Error::success();
}

Expected<std::unique_ptr<Module>>
cudaclang::readDeviceModule(StringRef Path, LLVMContext &Context) {
  // The parser takes the alignments that the text leaves out from the layout.
  ParserCallbacks Callbacks([](StringRef, StringRef Layout) {
    return Layout.empty() ? deviceLayout(/*ShortPointers=*/false)
                          : Layout.str();
  });
  auto File = MemoryBuffer::getFileOrSTDIN(Path);
  if (!File)
    return createFileError(Path, File.getError());
  StringRef Bytes = (*File)->getBuffer();
  Bytes.consume_front("\xEF\xBB\xBF");
  SMDiagnostic Failure;
  std::unique_ptr<Module> M = parseIR({Bytes, (*File)->getBufferIdentifier()},
                                      Failure, Context, Callbacks);
  std::string Message;
  raw_string_ostream Stream(Message);
  if (!M && identify_magic(Bytes) == file_magic::bitcode)
    return createStringError(
        Failure.getFilename() +
        ": the bitcode is truncated, damaged or from a newer LLVM: " +
        Failure.getMessage());
  if (!M) {
    Failure.print(nullptr, Stream, /*ShowColors=*/false,
                  /*ShowKindLabel=*/false);
    return createStringError(StringRef(Message).rtrim());
  }
  if (verifyModule(*M, &Stream))
    return createStringError(
        "'" + M->getModuleIdentifier() +
        "' is not valid IR: " + StringRef(Message).rtrim());
  if (Error E = adoptDeviceModule(*M))
    return E;
  return M;
}
