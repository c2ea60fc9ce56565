//===- PointerOrigins.cpp - Where each pointer can point ------------------===//

#include "cudaclang/Analysis/Origins/PointerOrigins.h"
#include "FlowGraphBuilder.h"

using namespace llvm;
using namespace cudaclang;

Function *cudaclang::knownCallee(const CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  bool Known = Callee && !Callee->isDeclaration() &&
               !Callee->isInterposable() && !Callee->isVarArg() &&
               !isKernel(*Callee);
  return Known ? Callee : nullptr;
}

bool cudaclang::hasUnknownCallers(const Function &F) {
  return !isKernel(F) &&
         (!F.hasLocalLinkage() || F.isVarArg() || F.hasAddressTaken());
}

bool cudaclang::isRuntimeCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isDeclaration() &&
         is_contained({"vprintf", "__assertfail", "malloc", "free"},
                      Callee->getName());
}

/// Whether code that \p M does not show may run in the same launch as its own.
static bool hasForeignCode(const Module &M) {
  return any_of(M, [](const Function &F) {
    if (!F.isDeclaration())
      return hasUnknownCallers(F);
    return !F.isIntrinsic() && any_of(F.users(), [](const User *U) {
      return !isa<CallBase>(U) || !isRuntimeCall(*cast<CallBase>(U));
    });
  });
}

PointerOrigins::PointerOrigins(const Module &M) {
  bool Foreign = hasForeignCode(M);
  auto Solve = [&](bool ConstantsOutside) {
    Nodes.clear();
    Objects.clear();
    Graph = std::make_unique<FlowGraph>(ConstantsOutside);
    FlowGraphBuilder(*this, M).addModule(Foreign);
    Graph->solve();
  };
  // Only device code can make a constant address, and few programs keep one.
  Solve(/*ConstantsOutside=*/false);
  if (Graph->hasConstantEscaped())
    Solve(/*ConstantsOutside=*/true);
}

PointerOrigins::PointerOrigins(const Function &F)
    : Graph(std::make_unique<FlowGraph>(/*ConstantsOutside=*/true)) {
  FlowGraphBuilder(*this, *F.getParent()).addFunction(F);
  Graph->solve();
}

PointerOrigins::~PointerOrigins() = default;

const PointsTo &PointerOrigins::of(const Value *V) const {
  static const PointsTo Anything = PointsTo::anything();
  auto Found = Nodes.find(V);
  return Found == Nodes.end() ? Anything : (*Graph)[Found->second.First];
}

const Origin &PointerOrigins::objectOf(const Value &Definition) const {
  return Graph->object(Objects.at(&Definition));
}

const Origin &PointerOrigins::objectOf(const PointsTo::Target &Target) const {
  return Graph->object(Target.Object);
}

PointerOrigins::Sources PointerOrigins::sourcesOf(const Value *V) const {
  const PointsTo &Pointer = of(V);
  Sources Result{{}, Pointer.Elsewhere || Pointer.Targets.empty()};
  for (const PointsTo::Target &Target : Pointer.Targets)
    Result.Objects.push_back(&objectOf(Target));
  return Result;
}

void PointerOrigins::forEachScalar(
    const Value *V, function_ref<void(const PointsTo &)> Visit) const {
  auto Found = Nodes.find(V);
  if (Found == Nodes.end())
    return Visit(of(V));
  for (unsigned Index : seq(Found->second.Count))
    Visit((*Graph)[Found->second.First + Index]);
}

void PointerOrigins::forEachPointee(
    const PointsTo &Pointer,
    function_ref<void(int64_t, const PointsTo &)> Visit) const {
  for (const PointsTo::Target &Target : Pointer.Targets)
    if (const MemoryObject &Object = Graph->object(Target.Object);
        !Object.Escaped)
      for (const Cell &Held : Object.Cells)
        Visit(Held.At.Base - Target.At.Base, Held.Contents);
}
