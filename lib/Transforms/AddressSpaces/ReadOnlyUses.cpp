//===- ReadOnlyUses.cpp - Whether memory is only read ---------------------===//

#include "ReadOnlyUses.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

static bool reads(const Use &U) {
  if (const auto *Load = dyn_cast<LoadInst>(U.getUser()))
    return Load->isSimple();
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  if (!Call || !Call->isArgOperand(&U) || Call->isVolatile())
    return false;
  unsigned Index = Call->getArgOperandNo(&U);
  return Call->isByValArgument(Index) ||
         (Call->onlyReadsMemory(Index) && Call->doesNotCapture(Index));
}

bool cudaclang::isOnlyRead(Value &Pointer, function_ref<bool(Use &)> Excuse) {
  SmallVector<Value *> Worklist{&Pointer};
  SmallPtrSet<Value *, 16> Visited{&Pointer};
  SmallVector<ICmpInst *> Comparisons;
  while (!Worklist.empty())
    for (Use &U : Worklist.pop_back_val()->uses()) {
      if (isa<GEPOperator, AddrSpaceCastOperator, SelectInst, PHINode>(
              U.getUser())) {
        if (Visited.insert(U.getUser()).second)
          Worklist.push_back(U.getUser());
      } else if (auto *Compare = dyn_cast<ICmpInst>(U.getUser())) {
        Comparisons.push_back(Compare);
      } else if (!reads(U) && !(Excuse && Excuse(U))) {
        return false;
      }
    }
  return all_of(Comparisons, [&](ICmpInst *Compare) {
    return Visited.contains(Compare->getOperand(0)) &&
           Visited.contains(Compare->getOperand(1));
  });
}
