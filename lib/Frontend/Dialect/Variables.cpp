//===- Variables.cpp - threadIdx and its kin, and extern __shared__ -------===//
//
// The toolkit declares threadIdx as an ordinary constant of type uint3, so it
// can be copied, converted and bound to a reference like any other.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::dialect;

constexpr unsigned WarpSize = 32;

static Value *readRegister(Builder &B, StringRef Register, unsigned Axis) {
  if (Register.empty())
    return B.getInt32(WarpSize);
  return callIntrinsic(
      B, Intrinsic::lookupIntrinsicID(
             ("llvm.nvvm.read.ptx.sreg." + Register + "." + Twine("xyz"[Axis]))
                 .str()));
}

/// Replaces each load of a whole field through \p Address, a constant.
static void replaceLoads(Constant &Address, StringRef Register,
                         const DataLayout &Layout) {
  APInt Offset(64, 0);
  Address.stripAndAccumulateConstantOffsets(Layout, Offset, true);
  for (User *U : make_early_inc_range(Address.users())) {
    if (auto *Derived = dyn_cast<ConstantExpr>(U);
        Derived && Derived->getType()->isPointerTy()) {
      replaceLoads(*Derived, Register, Layout);
    } else if (auto *Load = dyn_cast<LoadInst>(U);
               Load && Load->getType()->isIntegerTy(32) && Offset.ule(8) &&
               Offset.urem(4) == 0) {
      Builder B(Load);
      Load->replaceAllUsesWith(
          readRegister(B, Register, Offset.getZExtValue() / 4));
      Load->eraseFromParent();
    }
  }
}

/// Gives each function that uses \p Variable's address a copy of its own.
static void replaceAddresses(GlobalVariable &Variable, StringRef Register) {
  convertUsersOfConstantsToInstructions(&Variable);
  DenseMap<Function *, Value *> Copies;
  for (User *U : to_vector(Variable.users())) {
    auto *Cast = dyn_cast<AddrSpaceCastInst>(U);
    if (!Cast)
      continue;
    Value *&Copy = Copies[Cast->getFunction()];
    if (!Copy) {
      Builder B(Variable.getContext());
      B.SetInsertPointPastAllocas(Cast->getFunction());
      Copy = B.CreateAlloca(ArrayType::get(B.getInt32Ty(), 3));
      for (unsigned Axis : seq(3u))
        B.CreateStore(readRegister(B, Register, Axis),
                      B.CreateConstInBoundsGEP1_32(B.getInt32Ty(), Copy, Axis));
    }
    Cast->replaceAllUsesWith(Copy);
    Cast->eraseFromParent();
  }
}

static void lowerBuiltinVariables(Module &M, Side Which) {
  static constexpr std::pair<StringRef, StringRef> Registers[] = {
      {"threadIdx", "tid"},
      {"blockIdx", "ctaid"},
      {"blockDim", "ntid"},
      {"gridDim", "nctaid"},
      {"warpSize", ""}};
  for (auto [Name, Register] : Registers) {
    GlobalVariable *Variable = M.getNamedGlobal(Name);
    if (!Variable || !Variable->isDeclaration())
      continue;
    if (Which == Side::Device) {
      replaceLoads(*Variable, Register, M.getDataLayout());
      Variable->removeDeadConstantUsers();
      replaceAddresses(*Variable, Register);
      if (Variable->use_empty())
        Variable->eraseFromParent();
      continue;
    }
    // A function of both sides may name one on a path that the host never
    // takes.
    Type *T = Variable->getValueType();
    Variable->setInitializer(Register.empty() ? ConstantInt::get(T, WarpSize)
                                              : Constant::getNullValue(T));
    Variable->setLinkage(GlobalValue::InternalLinkage);
  }
}

static void lowerExternShared(Module &M, bool Relocatable) {
  for (GlobalVariable &Variable : M.globals()) {
    if (!Variable.isDeclaration() ||
        Variable.getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED)
      continue;
    Type *T = Variable.getValueType();
    if (M.getDataLayout().getTypeAllocSize(T) == 0) {
      // Programs cast dynamic shared memory to wider types than they declare.
      Variable.setAlignment(
          std::max(Variable.getAlign().valueOrOne(), Align(16)));
    } else if (!Relocatable) {
      // No other file can define it, so nvcc takes this for the definition.
      Variable.setInitializer(UndefValue::get(T));
      Variable.setLinkage(GlobalValue::InternalLinkage);
    }
  }
}

void dialect::lowerVariables(Module &M, Side Which, bool Relocatable) {
  lowerBuiltinVariables(M, Which);
  if (Which == Side::Device)
    lowerExternShared(M, Relocatable);
}
