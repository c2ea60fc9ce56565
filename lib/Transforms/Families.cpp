//===- Families.cpp - A family of passes under one name -------------------===//

#include "Passes.h"

using namespace llvm;
using namespace cudaclang;

AddressSpacesPass::AddressSpacesPass(const PipelineOptions &Options) {
  Passes.addPass(PlaceGlobalsPass(Options.Spaces));
  Passes.addPass(ExpandSharedTablesPass());
  Passes.addPass(createModuleToFunctionPassAdaptor(ForwardParametersPass()));
  Passes.addPass(createModuleToFunctionPassAdaptor(PromoteTablesPass()));
  Passes.addPass(ResolveSpacesPass());
}

RestrictPass::RestrictPass() {
  Passes.addPass(ConfineNoAliasPass());
  Passes.addPass(ScopeRestrictObjectsPass());
  Passes.addPass(createModuleToFunctionPassAdaptor(ScopeParametersPass()));
  Passes.addPass(PropagateRestrictPass());
  Passes.addPass(MarkReadOnlyPass());
}
