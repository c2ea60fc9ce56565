//===- AlignShared.cpp - Let neighbouring shared accesses merge -----------===//

#include "cudaclang/Transforms/Offsets/AlignShared.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace cudaclang;

static constexpr uint64_t VectorBytes = 16;
/// What a kernel may declare.
static constexpr uint64_t StaticSharedBytes = 48 * 1024;

/// A launch may give dynamic shared memory all that is left.
static uint64_t sizeOf(const GlobalVariable &Variable) {
  return Variable.isDeclaration() ? StaticSharedBytes
                                  : Variable.getDataLayout().getTypeAllocSize(
                                        Variable.getValueType());
}

/// The kernels that name \p Variable, with null for any device function.
static SetVector<const Function *> usersOf(const GlobalVariable &Variable) {
  SetVector<const Function *> Functions;
  SetVector<const User *> Users(from_range, Variable.users());
  for (size_t Index = 0; Index < Users.size(); ++Index)
    if (const auto *I = dyn_cast<Instruction>(Users[Index]))
      Functions.insert(isKernel(*I->getFunction()) ? I->getFunction()
                                                   : nullptr);
    else
      Users.insert_range(Users[Index]->users());
  return Functions;
}

PreservedAnalyses AlignSharedPass::run(Module &M, ModuleAnalysisManager &) {
  struct Usage {
    uint64_t Bytes = 0;
    /// If all sizes are multiples of a vector's, no padding is needed.
    bool IsRagged = false;
  };
  DenseMap<const Function *, Usage> Usages;
  SmallVector<std::pair<GlobalVariable *, SetVector<const Function *>>, 0>
      Variables;
  for (GlobalVariable &Variable : M.globals())
    if (Variable.getAddressSpace() == SharedSpace)
      for (const Function *F :
           Variables.emplace_back(&Variable, usersOf(Variable)).second) {
        Usages[F].Bytes += alignTo(sizeOf(Variable), VectorBytes);
        Usages[F].IsRagged |= sizeOf(Variable) % VectorBytes != 0;
      }

  Usage InCallees = Usages.lookup(nullptr);
  auto HasRoom = [&](const Function *Kernel) {
    Usage Own = Usages.lookup(Kernel);
    return !(Own.IsRagged || InCallees.IsRagged) ||
           Own.Bytes + InCallees.Bytes <= StaticSharedBytes;
  };
  bool AllHaveRoom = all_of(make_first_range(Usages), HasRoom), Changed = false;
  for (auto &[Variable, Users] : Variables)
    if (sizeOf(*Variable) >= VectorBytes &&
        Variable->getAlign().valueOrOne() < VectorBytes &&
        Variable->canIncreaseAlignment() &&
        (Users.contains(nullptr) ? AllHaveRoom : all_of(Users, HasRoom))) {
      Variable->setAlignment(
          std::max(Align(VectorBytes),
                   Variable->getPointerAlignment(M.getDataLayout())));
      Changed = true;
    }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
