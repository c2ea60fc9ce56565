//===- SpecializeCallees.cpp - One copy of a callee for each use of spaces ===//

#include "SpecializeCallees.h"
#include "cudaclang/Transforms/AddressSpaces/ResolveSpaces.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace cudaclang;

/// Bounds the growth of code.
static constexpr unsigned MaxCopies = 16;

namespace {

struct CallSite {
  CallBase *Call;
  CalleeSpecializer::Signature Spaces;
  /// Like ".shared.global"; empty if a copy would know nothing.
  std::string Suffix;

  CallSite(CallBase &Call, const PointerOrigins &Origins) : Call(&Call) {
    for (const Value *Argument : Call.args())
      Origins.forEachScalar(Argument, [&](const PointsTo &Passed) {
        add(0, Passed);
        Origins.forEachPointee(Passed,
                               [&](int64_t Offset, const PointsTo &Held) {
                                 if (Held.hasProvenance())
                                   add(Offset, Held);
                               });
      });
  }

private:
  void add(int64_t Offset, const PointsTo &Pointer) {
    Spaces.emplace_back(Offset, Pointer.Spaces.key());
    SpaceSet Writable = Pointer.Spaces.without(ConstantSpace);
    if (auto Space = (Writable.empty() ? Pointer.Spaces : Writable).single())
      if (StringRef(Suffix).count('.') < 4)
        Suffix += ("." + spaceName(*Space)).str();
  }
};

} // namespace

Function *CalleeSpecializer::copyFor(Function &Callee, const Signature &Spaces,
                                     StringRef Suffix) {
  Function *Original = Originals.lookup_or(&Callee, &Callee);
  auto &Known = Copies[Original];
  if (auto Found = Known.find(Spaces); Found != Known.end())
    return Found->second;
  if (Known.size() == MaxCopies)
    return nullptr;

  ValueToValueMapTy Unused;
  Function *Copy = CloneFunction(&Callee, Unused);
  Copy->setName(Original->getName() + Suffix);
  Copy->setLinkage(GlobalValue::InternalLinkage);
  Copy->setComdat(nullptr);
  // A recursive call most likely passes the same spaces.
  Callee.replaceUsesWithIf(Copy, [&](Use &U) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    return Call && Call->isCallee(&U) && Call->getFunction() == Copy;
  });
  Originals[Copy] = Original;
  return Known[Spaces] = Copy;
}

bool CalleeSpecializer::run(Module &M, const PointerOrigins &Origins,
                            FunctionAnalysisManager &Analyses) {
  SmallVector<CallSite, 0> Moving;
  for (Function &F : M) {
    SmallVector<CallSite, 0> Sites;
    for (Use &U : F.uses())
      if (auto *Call = dyn_cast<CallBase>(U.getUser());
          Call && Call->isCallee(&U) && knownCallee(*Call))
        Sites.emplace_back(*Call, Origins);
    if (!hasUnknownCallers(F) && all_of(Sites, [&](const CallSite &Site) {
          return Site.Spaces == Sites.front().Spaces;
        }))
      continue;
    for (CallSite &Site : reverse(Sites))
      if (!Site.Suffix.empty())
        Moving.push_back(std::move(Site));
  }

  bool Changed = false;
  for (auto &[Call, Spaces, Suffix] : Moving) {
    Function &Callee = *Call->getCalledFunction();
    Function *Copy = copyFor(Callee, Spaces, Suffix);
    if (!Copy || Copy == &Callee)
      continue;
    Call->setCalledFunction(Copy);
    Changed = true;
    Analyses.getResult<OptimizationRemarkEmitterAnalysis>(*Call->getFunction())
        .emit([&, Call = Call] {
          return OptimizationRemark(AddressSpacesPassName, "Specialized", Call)
                 << "calls a copy of "
                 << demangle(Originals.at(Copy)->getName())
                 << " that knows the spaces of its arguments";
        });
  }
  return Changed;
}
