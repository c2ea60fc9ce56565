//===- Jit.cpp - Host code for a lowered module ---------------------------===//

#include "Jit.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace cudaclang::harness::cpu;

Jit::Jit(std::unique_ptr<orc::LLJIT> Engine) : Engine(std::move(Engine)) {}
Jit::Jit(Jit &&) = default;
Jit::~Jit() = default;

/// The quick instruction selector takes every pointer to be as wide as the
/// host's, except in the few instructions allowed here.
static bool suitsQuickSelector(const Module &M) {
  auto IsNarrow = [&](const Value *V) {
    return V->getType()->isPointerTy() &&
           M.getDataLayout().getPointerTypeSize(V->getType()) < sizeof(void *);
  };
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (any_of(I.operands(), IsNarrow) &&
          !isa<GetElementPtrInst, PHINode>(I) &&
          !(isa<PtrToIntInst>(I) && I.getType()->isIntegerTy(32)))
        return false;
  return true;
}

Expected<Jit> Jit::compile(Module &M, bool Quick) {
  static const bool IsUnsupported =
      InitializeNativeTarget() || InitializeNativeTargetAsmPrinter();
  if (IsUnsupported)
    return createStringError("this LLVM cannot generate code for this CPU");

  auto Host = orc::JITTargetMachineBuilder::detectHost();
  if (!Host)
    return Host.takeError();
  Host->setRelocationModel(Reloc::PIC_);
  Host->setCodeModel(CodeModel::Small);
  Host->setCodeGenOptLevel(Quick && suitsQuickSelector(M)
                               ? CodeGenOptLevel::None
                               : CodeGenOptLevel::Less);
  Host->getOptions().AllowFPOpFusion = FPOpFusion::Strict;
  auto Machine = Host->createTargetMachine();
  if (!Machine)
    return Machine.takeError();

  // The module keeps the device's data layout, with its 32-bit pointers, so
  // that nothing in memory moves. ORC would insist on the host's, which is why
  // it is handed an object file.
  M.setTargetTriple(Host->getTargetTriple());
  M.setDataLayout(M.getDataLayoutStr() + "-m:e-S128");
  auto Object = orc::SimpleCompiler(**Machine)(M);
  if (!Object)
    return Object.takeError();

  auto Engine = orc::LLJITBuilder()
                    .setJITTargetMachineBuilder(std::move(*Host))
                    .setPlatformSetUp(orc::setUpInactivePlatform)
                    .create();
  if (!Engine)
    return Engine.takeError();
  if (Error E = (*Engine)->addObjectFile(std::move(*Object)))
    return E;
  return Jit(std::move(*Engine));
}

Expected<void *> Jit::lookUp(StringRef Symbol) {
  Expected<orc::ExecutorAddr> Address = Engine->lookup(Symbol);
  if (!Address)
    return Address.takeError();
  return Address->toPtr<void *>();
}
