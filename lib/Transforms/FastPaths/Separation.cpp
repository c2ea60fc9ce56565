//===- Separation.cpp - Check that arrays are apart, then tell LLVM -------===//

#include "Separation.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace cudaclang;

Separation::Separation(const KernelFootprints &Footprints, BatchAAResults &AA)
    : Footprints(Footprints) {
  auto MayConflict = [&](const Array &A, const Array &B) {
    return any_of(A.Accesses, [&](const Access &First) {
      return any_of(B.Accesses, [&](const Access &Second) {
        return (First.IsWrite || Second.IsWrite) &&
               !areKnownApart(First, Second, AA);
      });
    });
  };
  for (const Array &A : Footprints.Arrays)
    for (const Array &B : Footprints.Arrays)
      if (A.Written && (!B.Written || &A < &B) && MayConflict(A, B))
        Pairs.push_back({&A, &B});
}

std::string Separation::describe() const {
  auto Quoted = [](const Array *A) {
    return "'" + sourceName(A->Reach.Base) + "'";
  };
  MapVector<const Array *, SmallVector<std::string>> Others;
  for (auto [Written, Other] : Pairs)
    Others[Written].push_back(Quoted(Other));
  SmallVector<std::string> Clauses;
  for (const auto &[Written, Names] : Others)
    Clauses.push_back(Quoted(Written) + " does not overlap " +
                      join(Names, " or "));
  return join(Clauses, "; ");
}

void cudaclang::separateByScopes(ArrayRef<SmallVector<Instruction *>> Groups,
                                 LLVMContext &Context) {
  MDBuilder Nodes(Context);
  MDNode *Domain = Nodes.createAnonymousAliasScopeDomain("cudaclang.guard");
  SmallVector<Metadata *> Scopes;
  for (size_t N = 0; N < Groups.size(); ++N)
    Scopes.push_back(Nodes.createAnonymousAliasScope(Domain));
  for (auto [Group, Scope] : zip(Groups, Scopes)) {
    SmallVector<Metadata *> Others = Scopes;
    erase(Others, Scope);
    for (auto [Kind, List] :
         {std::pair(LLVMContext::MD_alias_scope, MDNode::get(Context, Scope)),
          std::pair(LLVMContext::MD_noalias, MDNode::get(Context, Others))})
      for (Instruction *I : Group)
        I->setMetadata(Kind, MDNode::concatenate(I->getMetadata(Kind), List));
  }
}

void Separation::annotate(bool Unsynchronized) const {
  if (Footprints.Arrays.empty())
    return;
  LLVMContext &Context = Footprints.Arrays[0].Reach.Base->getContext();
  // Arrays that are only read may overlap, so they form one group.
  SmallVector<SmallVector<Instruction *>> Groups(1);
  for (const Array &A : Footprints.Arrays) {
    auto &Group = A.Written ? Groups.emplace_back() : Groups.front();
    for (const Access &One : A.Accesses)
      Group.push_back(One.Inst);
  }
  separateByScopes(Groups, Context);
  if (Unsynchronized && !Footprints.HasUnboundedWrite)
    for (Instruction *Load : Groups.front())
      Load->setMetadata(LLVMContext::MD_invariant_load,
                        MDNode::get(Context, {}));
}

void cudaclang::annotateExact(const Conditions &Guard) {
  for (Instruction *I : Guard.Exact) {
    if (isa<ZExtInst>(I))
      I->setNonNeg();
    else if (isa<OverflowingBinaryOperator, TruncInst>(I))
      I->setHasNoSignedWrap();
  }
}
