//===- ScopeParameters.cpp - Restrict parameters as alias scopes ----------===//

#include "cudaclang/Analysis/Origins/PointerOrigins.h"
#include "cudaclang/Analysis/Synchronization.h"
#include "cudaclang/Transforms/Restrict/Parameters.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace cudaclang;

/// Where the pointers of \p I come from, if it is a plain access.
static std::optional<PointerOrigins::Sources>
sourcesOfAccess(const Instruction &I, const PointerOrigins &Origins) {
  if (!isa<LoadInst, StoreInst, MemIntrinsic>(I) ||
      classifySync(I) != SyncKind::None)
    return std::nullopt;
  PointerOrigins::Sources Sources =
      Origins.sourcesOf(I.getOperand(isa<StoreInst>(I)));
  if (const auto *Transfer = dyn_cast<MemTransferInst>(&I)) {
    PointerOrigins::Sources Read = Origins.sourcesOf(Transfer->getRawSource());
    Sources.Objects.append(Read.Objects);
    Sources.Elsewhere |= Read.Elsewhere;
  }
  return Sources;
}

static void appendScopes(Instruction &I, unsigned Kind,
                         ArrayRef<Metadata *> Scopes) {
  if (!Scopes.empty())
    I.setMetadata(Kind,
                  MDNode::concatenate(I.getMetadata(Kind),
                                      MDNode::get(I.getContext(), Scopes)));
}

void cudaclang::scopeRestrictParameters(Function &F) {
  MDBuilder Nodes(F.getContext());
  MDNode *Domain = nullptr;
  SmallMapVector<const Value *, MDNode *, 8> Scopes;
  for (Argument &Parameter : F.args()) {
    if (!isRestrict(Parameter) || !Parameter.getType()->isPointerTy() ||
        Parameter.use_empty())
      continue;
    if (!Domain)
      Domain = Nodes.createAnonymousAliasScopeDomain(F.getName());
    MDNode *Scope = Scopes[&Parameter] =
        Nodes.createAnonymousAliasScope(Domain, Parameter.getName());
    if (!isKernel(F))
      IRBuilder<>(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
          .CreateNoAliasScopeDeclaration(MDNode::get(F.getContext(), Scope));
  }
  if (Scopes.empty())
    return;

  PointerOrigins Origins(F);
  for (Instruction &I : instructions(F)) {
    auto Sources = sourcesOfAccess(I, Origins);
    if (!Sources)
      continue;
    SmallVector<const Value *, 2> Objects;
    for (const Origin *Object : Sources->Objects)
      Objects.push_back(Object->Definition);
    if (!Sources->Elsewhere && all_of(Objects, IsaPred<AllocaInst>))
      continue;
    SmallVector<Metadata *> Within, Apart;
    for (auto [Parameter, Scope] : Scopes)
      if (is_contained(Objects, Parameter))
        Within.push_back(Scope);
      else if (!Sources->Elsewhere || !Origins.objectOf(*Parameter).Escaped)
        Apart.push_back(Scope);
    appendScopes(I, LLVMContext::MD_noalias, Apart);
    if (!Sources->Elsewhere && all_of(Objects, [&](const Value *Object) {
          return Scopes.contains(Object);
        }))
      appendScopes(I, LLVMContext::MD_alias_scope, Within);
  }
}

PreservedAnalyses ScopeParametersPass::run(Function &F,
                                           FunctionAnalysisManager &) {
  if (none_of(F.args(), [](const Argument &Parameter) {
        return Parameter.hasAttribute(RestrictAttribute);
      }))
    return PreservedAnalyses::all();
  scopeRestrictParameters(F);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
