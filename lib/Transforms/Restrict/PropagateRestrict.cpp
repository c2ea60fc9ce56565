//===- PropagateRestrict.cpp - Pass restrict on to callees ----------------===//

#include "cudaclang/Analysis/Origins/PointerOrigins.h"
#include "cudaclang/Analysis/Synchronization.h"
#include "cudaclang/Transforms/Restrict/Parameters.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace cudaclang;

/// The arguments of \p Call that are the callee's only way to some restrict
/// kernel parameters, and a way to nothing else.
static BitVector exclusiveArguments(const CallBase &Call,
                                    const PointerOrigins &Origins) {
  SmallDenseMap<const Origin *, unsigned> Ways;
  for (const Value *Passed : Call.args())
    Origins.forEachScalar(Passed, [&](const PointsTo &Scalar) {
      for (const PointsTo::Target &Target : Scalar.Targets)
        ++Ways[&Origins.objectOf(Target)];
    });

  BitVector Exclusive(Call.arg_size());
  for (const Use &Passed : Call.args()) {
    PointerOrigins::Sources Sources = Origins.sourcesOf(Passed);
    Exclusive[Passed.getOperandNo()] =
        Passed->getType()->isPointerTy() && !Sources.Elsewhere &&
        all_of(Sources.Objects, [&](const Origin *Object) {
          return Object->Restrict && !Object->mayBeStored() &&
                 Ways[Object] == 1;
        });
  }
  return Exclusive;
}

static void propagateInto(Function &F, const PointerOrigins &Origins,
                          bool Synchronises) {
  BitVector Always(F.arg_size(), true), Sometimes(F.arg_size());
  for (User *U : F.users()) {
    auto *Call = dyn_cast<CallBase>(U);
    BitVector Exclusive = Call && knownCallee(*Call) == &F
                              ? exclusiveArguments(*Call, Origins)
                              : BitVector(F.arg_size());
    Always &= Exclusive;
    Sometimes |= Exclusive;
  }

  OptimizationRemarkEmitter Remarks(&F);
  for (unsigned Index : Sometimes.set_bits()) {
    Argument &Parameter = *F.getArg(Index);
    if (isRestrict(Parameter) || Parameter.hasByValAttr())
      continue;
    if (!Always[Index] || hasUnknownCallers(F)) {
      Remarks.emit([&] {
        return OptimizationRemarkMissed(RestrictPassName, "NotPropagated", &F)
               << "parameter " << ore::NV("Parameter", Index + 1)
               << " is not restrict: some caller may pass memory that is also "
                  "reached in another way";
      });
      continue;
    }
    Parameter.addAttr(Synchronises
                          ? Attribute::get(F.getContext(), RestrictAttribute)
                          : Attribute::get(F.getContext(), Attribute::NoAlias));
    Remarks.emit([&] {
      return OptimizationRemark(RestrictPassName, "Propagated", &F)
             << "parameter " << ore::NV("Parameter", Index + 1)
             << " is restrict, as in every caller";
    });
  }
}

PreservedAnalyses PropagateRestrictPass::run(Module &M,
                                             ModuleAnalysisManager &) {
  SmallVector<Function *> Callees;
  for (Function &F : M)
    if (!F.isDeclaration() && !isKernel(F) && !F.use_empty() &&
        any_of(F.args(), [](const Argument &Parameter) {
          return Parameter.getType()->isPointerTy();
        }))
      Callees.push_back(&F);
  if (Callees.empty())
    return PreservedAnalyses::all();

  PointerOrigins Origins(M);
  SynchronizationInfo Sync(M);
  for (Function *F : Callees)
    propagateInto(*F, Origins, Sync.witness(*F));
  // MarkReadOnlyPass knows a callee's promises by their scopes.
  for (Function *F : Callees)
    scopeRestrictParameters(*F);
  return PreservedAnalyses::none();
}
