//===- KernelSymbols.cpp - Kernels as nvcc's objects know them ------------===//

#include "KernelSymbols.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/CodeGen/ModuleBuilder.h"

using namespace clang;
using namespace cudaclang;

/// Gives a launch stub the kernel's own name, where Clang adds a prefix.
static void renameStub(llvm::Function &Stub, const FunctionDecl &Kernel) {
  std::unique_ptr<MangleContext> Mangler(
      Kernel.getASTContext().createMangleContext());
  std::string Name;
  llvm::raw_string_ostream OS(Name);
  if (Mangler->shouldMangleDeclName(&Kernel))
    Mangler->mangleName(GlobalDecl(&Kernel, KernelReferenceKind::Kernel), OS);
  else
    OS << Kernel.getName();

  // Host code may have declared the stub as an ordinary function.
  llvm::Module &M = *Stub.getParent();
  if (llvm::Function *Declared = M.getFunction(Name);
      Declared && Declared != &Stub && Declared->isDeclaration()) {
    Declared->replaceAllUsesWith(&Stub);
    Declared->eraseFromParent();
  }
  Stub.setName(Name);
  if (Stub.hasComdat())
    Stub.setComdat(M.getOrInsertComdat(Stub.getName()));
}

void cudaclang::matchKernelSymbols(CodeGenerator &Generator, Side Which) {
  llvm::Module &M = *Generator.GetModule();
  SmallVector<std::pair<llvm::Function *, const FunctionDecl *>> Kernels;
  for (llvm::Function &F : M)
    if (const auto *Kernel = dyn_cast_or_null<FunctionDecl>(
            Generator.GetDeclForMangledName(F.getName()));
        Kernel && Kernel->hasAttr<CUDAGlobalAttr>() && !F.hasLocalLinkage())
      Kernels.emplace_back(&F, Kernel);

  for (auto [F, Kernel] : Kernels) {
    if (Which == Side::Host)
      renameStub(*F, *Kernel);
    else // Clang sets this on definitions only.
      F->setCallingConv(llvm::CallingConv::PTX_Kernel);
  }
}
