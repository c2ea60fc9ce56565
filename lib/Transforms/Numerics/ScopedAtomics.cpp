//===- ScopedAtomics.cpp - Keep the order and scope of an atomicrmw -------===//

#include "cudaclang/Transforms/Numerics/ScopedAtomics.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace cudaclang;

/// The operation and the class of its type, as PTX spells them.
static StringRef spell(AtomicRMWInst::BinOp Operation) {
  using RMW = AtomicRMWInst;
  static constexpr std::pair<RMW::BinOp, StringRef> Names[] = {
      {RMW::Add, "add.u"},  {RMW::FAdd, "add.f"},     {RMW::And, "and.b"},
      {RMW::Or, "or.b"},    {RMW::Xor, "xor.b"},      {RMW::Xchg, "exch.b"},
      {RMW::Min, "min.s"},  {RMW::UMin, "min.u"},     {RMW::Max, "max.s"},
      {RMW::UMax, "max.u"}, {RMW::UIncWrap, "inc.u"}, {RMW::UDecWrap, "dec.u"}};
  for (auto [Kind, Name] : Names)
    if (Kind == Operation)
      return Name;
  return "";
}

static void lower(AtomicRMWInst &Update) {
  StringRef Scope =
      StringSwitch<StringRef>(Update.getContext()
                                  .getSyncScopeName(Update.getSyncScopeID())
                                  .value_or(""))
          .Case("block", "cta")
          .Case("cluster", "cluster")
          .Case("device", "gpu")
          .Case(SystemScope, "sys")
          .Default("");
  AtomicOrdering Order = Update.getOrdering();
  Type *T = Update.getType();
  unsigned Bits = Update.getDataLayout().getTypeSizeInBits(T);
  StringRef Operation = spell(Update.getOperation());
  if (Scope.empty() || (Scope == "gpu" && Order == AtomicOrdering::Monotonic) ||
      Operation.empty() || T->isVectorTy() || (Bits != 32 && Bits != 64))
    return;

  IRBuilder<> Builder(&Update);
  std::string Semantics = Order == AtomicOrdering::Monotonic
                              ? ""
                              : "." + std::string(toIRString(Order));
  if (Order == AtomicOrdering::SequentiallyConsistent) {
    Builder.CreateFence(Order, Scope == "sys" ? SyncScope::ID(SyncScope::System)
                                              : Update.getSyncScopeID());
    Semantics = ".acquire";
  }

  Value *Address = Update.getPointerOperand();
  StringRef Space;
  if (Update.getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_GLOBAL)
    Space = ".global";
  else if (Update.getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED)
    Space = ".shared";
  else
    Address = Builder.CreateAddrSpaceCast(Address, Builder.getPtrTy());
  Address = Builder.CreatePtrToInt(Address, Builder.getInt64Ty());

  StringRef Register = T->isFloatTy()    ? "f"
                       : T->isDoubleTy() ? "d"
                       : Bits == 32      ? "r"
                                         : "l";
  CallInst *Call = Builder.CreateCall(
      InlineAsm::get(FunctionType::get(T, {Address->getType(), T}, false),
                     ("atom" + Semantics + Space + "." + Scope + "." +
                      Operation + Twine(Bits) + " $0, [$1], $2;")
                         .str(),
                     ("=" + Register + ",l," + Register + ",~{memory}").str(),
                     /*hasSideEffects=*/true),
      {Address, Update.getValOperand()});
  Update.replaceAllUsesWith(Call);
  Update.eraseFromParent();
}

void cudaclang::lowerScopedAtomics(Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
        lower(*Update);
}
