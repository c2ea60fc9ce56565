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

PointerOrigins::PointerOrigins(const Module &M)
    : Graph(std::make_unique<FlowGraph>()) {
  FlowGraphBuilder(*this, M).addModule();
  Graph->solve();
}

PointerOrigins::PointerOrigins(const Function &F)
    : Graph(std::make_unique<FlowGraph>()) {
  FlowGraphBuilder(*this, *F.getParent()).addFunctionAlone(F);
  Graph->solve();
}

PointerOrigins::~PointerOrigins() = default;

const PointsTo &PointerOrigins::of(const Value *V) const {
  static const PointsTo Anything = PointsTo::anything();
  auto Found = Nodes.find(V);
  return Found == Nodes.end() ? Anything : (*Graph)[Found->second.First];
}

const Value *
PointerOrigins::definitionOf(const PointsTo::Target &Target) const {
  return Graph->object(Target.Object).Definition;
}

PointerOrigins::Sources PointerOrigins::sourcesOf(const Value *V) const {
  const PointsTo &Pointer = of(V);
  Sources Result{{}, Pointer.Elsewhere || Pointer.Targets.empty()};
  for (const PointsTo::Target &Target : Pointer.Targets)
    Result.Objects.push_back(definitionOf(Target));
  return Result;
}

bool PointerOrigins::escapes(const Value *Object) const {
  auto Found = Objects.find(Object);
  return Found == Objects.end() || Graph->object(Found->second).Escaped;
}

bool PointerOrigins::mayBeWritten(const Value *Object) const {
  return escapes(Object) || Graph->object(Objects.at(Object)).Written;
}

bool PointerOrigins::mayBeStored(const Value *Object) const {
  return escapes(Object) || Graph->object(Objects.at(Object)).Stored;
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
