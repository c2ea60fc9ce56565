//===- PromoteTables.cpp - Selects in place of run-time indices -----------===//

#include "Table.h"
#include "cudaclang/Transforms/AddressSpaces/ResolveSpaces.h"
#include "cudaclang/Transforms/AddressSpaces/Tables.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Transforms/Scalar/SROA.h"

using namespace llvm;
using namespace cudaclang;

/// How many elements one access may choose from. A pointer is worth more
/// selects, since everything read through it waits for it.
static constexpr int64_t MaxStoreChoices = 2, MaxLoadChoices = 4,
                         MaxPointerChoices = 16;

/// Whether \p Access shows that its table holds pointers, or an aggregate
/// parameter, which cannot be indexed where it is.
static bool isWorthMore(Instruction *Access) {
  if (!isa<LoadInst, StoreInst>(Access))
    return false;
  Value *Stored = Access->getOperand(0);
  while (auto *Part = dyn_cast<ExtractValueInst>(Stored))
    Stored = Part->getAggregateOperand();
  return getLoadStoreType(Access)->isPointerTy() ||
         (isa<Argument>(Stored) && Stored->getType()->isAggregateType());
}

static bool pays(const Table &Candidate) {
  bool LoadsPay = any_of(Candidate.FixedAccesses, [](const Table::Fixed &Use) {
    return isWorthMore(Use.Access);
  });
  return all_of(Candidate.IndexedAccesses, [&](const Table::Indexed &Use) {
    bool IsLoad = isa<LoadInst>(Use.Access);
    if (isWorthMore(Use.Access) || (LoadsPay && IsLoad))
      return Use.Choices <= MaxPointerChoices;
    return Use.Choices <= (IsLoad ? MaxLoadChoices : MaxStoreChoices);
  });
}

PreservedAnalyses PromoteTablesPass::run(Function &F,
                                         FunctionAnalysisManager &Analyses) {
  bool Changed = false;
  for (AllocaInst *Storage : allocasOf(F)) {
    std::optional<Table> Candidate = Table::of(*Storage);
    if (!Candidate || !pays(*Candidate))
      continue;
    Analyses.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
      return OptimizationRemark(AddressSpacesPassName, "Promoted",
                                Candidate->IndexedAccesses.front().Access)
             << "a small array with a run-time index stays in registers";
    });
    for (auto [Access, First, Stride, Choices] : Candidate->IndexedAccesses) {
      SmallVector<int64_t> Slots;
      for (int64_t Index : seq(Choices))
        Slots.push_back(First + Index * Stride);
      IRBuilder<> Builder(Access);
      Candidate->expand(*Access, Candidate->emitOffset(Builder, *Access),
                        Slots);
    }
    Changed = true;
  }
  if (!Changed)
    return PreservedAnalyses::all();
  // At once, before any pass turns a select of loads back into one load.
  Analyses.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
  SROAPass(SROAOptions::PreserveCFG).run(F, Analyses);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
