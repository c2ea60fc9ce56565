//===- HostRuntime.cpp - Linking our run-time code into a host module -----===//

#include "HostRuntime.h"
#include "cudaclang/Support/Tool.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace cudaclang;

Error cudaclang::linkHostRuntime(Module &Host, StringRef Name) {
  std::string Path = resourcePath(Name + ".bc");
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  auto Runtime =
      getOwningLazyBitcodeModule(std::move(*File), Host.getContext());
  if (!Runtime)
    return createFileError(Path, Runtime.takeError());
  // The user's flags decide such things as the PIC level.
  if (Error E = (*Runtime)->materializeMetadata())
    return createFileError(Path, std::move(E));
  if (NamedMDNode *Flags = (*Runtime)->getModuleFlagsMetadata())
    Flags->eraseFromParent();

  if (Linker::linkModules(Host, std::move(*Runtime), Linker::LinkOnlyNeeded,
                          [](Module &M, const StringSet<> &Linked) {
                            for (StringRef Symbol : Linked.keys())
                              if (GlobalValue *Copy = M.getNamedValue(Symbol);
                                  Copy && Copy->isStrongDefinitionForLinker() &&
                                  !Copy->hasAppendingLinkage())
                                Copy->setLinkage(GlobalValue::InternalLinkage);
                          }))
    return createStringError("cannot link '" + Path + "'");
  return Error::success();
}

/// A critical section must exclude those of the same name in GCC's objects.
static void shareLocksWithGCC(Module &Host) {
  for (GlobalVariable &Lock : make_early_inc_range(Host.globals())) {
    StringRef Name = Lock.getName();
    if (!Name.starts_with(".gomp_critical_user_") || !Name.consume_back(".var"))
      continue;
    if (Name == ".gomp_critical_user_") {
      Lock.replaceAllUsesWith(ConstantPointerNull::get(Lock.getType()));
      Lock.eraseFromParent();
    } else {
      Lock.setName(Name.str());
    }
  }
}

Error cudaclang::bridgeOpenMP(Module &Host) {
  auto IsMissing = [](const Function &F) {
    return F.getName().starts_with("__kmpc_") && F.isDeclaration() &&
           !F.use_empty();
  };
  if (none_of(Host, IsMissing))
    return Error::success();
  auto Refuse = [&](const Twine &What) {
    return createStringError(
        Host.getSourceFileName() + ": " + What +
        " is not supported in a CUDA file; move it to a C++ file");
  };
  constexpr unsigned MaxShared = 256;
  if (const Function *Fork = Host.getFunction("__kmpc_fork_call"))
    for (const User *Call : Fork->users())
      if (cast<CallBase>(Call)->arg_size() > Fork->arg_size() + MaxShared)
        return Refuse("an OpenMP region that shares more than " +
                      Twine(MaxShared) + " variables");

  shareLocksWithGCC(Host);
  if (Error E = linkHostRuntime(Host, "openmp"))
    return E;
  if (auto Left = find_if(Host, IsMissing); Left != Host.end())
    return Refuse("OpenMP's '" + Left->getName().drop_front(strlen("__kmpc_")) +
                  "'");
  return Error::success();
}
