//===- Footprints.cpp - The bytes that a kernel's accesses can reach ------===//

#include "cudaclang/Analysis/Kernel/Footprints.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace cudaclang;

static Memory memoryOfObject(const Value *Object) {
  if (spaceOf(Object) != GenericSpace)
    return spaceOf(Object) == GlobalSpace ? Memory::Global : Memory::Private;
  if (isa<AllocaInst>(Object))
    return Memory::Private;
  if (const auto *Parameter = dyn_cast<Argument>(Object))
    return Parameter->hasByValAttr() ? Memory::Private : Memory::Global;
  // The host, which wrote the parameters, has no other pointers to give.
  return LaunchValues().availability(Object) == Availability::Host
             ? Memory::Global
             : Memory::Unknown;
}

Memory cudaclang::memoryOf(const Value *Pointer) {
  if (spaceOf(Pointer) != GenericSpace)
    return memoryOfObject(Pointer);
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  auto Kinds = map_to_vector(Objects, memoryOfObject);
  return !Kinds.empty() && all_equal(Kinds) ? Kinds.front() : Memory::Unknown;
}

static bool isPlainAccess(const Instruction &I) {
  return isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile();
}

bool cudaclang::isGlobalAccess(const Instruction &I) {
  return isPlainAccess(I) &&
         memoryOf(getLoadStorePointerOperand(&I)) != Memory::Private;
}

bool cudaclang::hasHiddenAccess(const Instruction &I) {
  if (!I.mayReadOrWriteMemory() || isPlainAccess(I) || I.isLifetimeStartOrEnd())
    return false;
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call && Call->onlyAccessesInaccessibleMemory())
    return false;
  if (Call && Call->onlyAccessesArgMemory())
    return any_of(Call->args(), [](const Value *V) {
      return V->getType()->isPointerTy() && memoryOf(V) != Memory::Private;
    });
  return true;
}

/// The greater of \p Old and \p New or, if \p Sign is negative, the lesser.
static Polynomial extreme(const Polynomial &Old, const Polynomial &New,
                          int Sign, Indices &Algebra, const Conditions &Guard) {
  auto Covers = [&](const Polynomial &A, const Polynomial &B) {
    return Guard.implies(Algebra, (A - B) * Sign);
  };
  // Old may be an extreme already, of candidates that New covers or is covered
  // by.
  SmallVector<Polynomial> Pending{Old}, Kept;
  while (!Pending.empty()) {
    Polynomial P = Pending.pop_back_val();
    ArrayRef<Term> Terms = P.terms();
    if (Covers(P, New))
      return Old;
    if (Terms.size() == 1 && !Terms[0].Factors.empty() &&
        P == Polynomial::of(Terms[0].Factors[0])) {
      const SymbolInfo &Info = Algebra.info(Terms[0].Factors[0]);
      if (Info.What == (Sign > 0 ? SymbolInfo::Maximum : SymbolInfo::Minimum)) {
        Pending.append({Info.Left, Info.Right});
        continue;
      }
    }
    if (!Covers(New, P))
      Kept.push_back(P);
  }
  Polynomial Result = New;
  for (const Polynomial &P : Kept)
    Result = Sign > 0 ? Algebra.maximum(P, Result) : Algebra.minimum(P, Result);
  return Result;
}

void Footprint::include(const Footprint &Other, Indices &Algebra,
                        const Conditions &Guard) {
  Begin = extreme(Begin, Other.Begin, -1, Algebra, Guard);
  End = extreme(End, Other.End, 1, Algebra, Guard);
}

Access::Access(Instruction &I, Indices &Algebra)
    : Inst(&I), IsWrite(isa<StoreInst>(I)),
      Size(I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I))),
      Where(Algebra.address(getLoadStorePointerOperand(&I))) {}

std::optional<Footprint> Access::reach(Bounds &Limits,
                                       Conditions &Guard) const {
  if (!Where)
    return std::nullopt;
  Conditions Needed;
  const BasicBlock *Block = Inst->getParent();
  std::optional<Polynomial> First = Limits.lower(Where->Offset, Block, Needed);
  std::optional<Polynomial> Last = Limits.upper(Where->Offset, Block, Needed);
  if (!First || !Last)
    return std::nullopt;
  Guard.merge(Needed);
  return Footprint{Where->Base, *First, *Last + Size};
}

bool cudaclang::hasLastingScopes(const Instruction &I) {
  const MDNode *Scopes = I.getMetadata(LLVMContext::MD_alias_scope);
  return !Scopes || none_of(Scopes->operands(), [&](const MDOperand &Scope) {
    MDNode *List = MDNode::getIfExists(I.getContext(), Scope.get());
    auto *Name =
        List ? MetadataAsValue::getIfExists(I.getContext(), List) : nullptr;
    return Name && any_of(Name->users(), [](const User *Declaration) {
             return !cast<Instruction>(Declaration)
                         ->getParent()
                         ->isEntryBlock();
           });
  });
}

bool cudaclang::areKnownApart(const Access &A, const Access &B,
                              BatchAAResults &AA) {
  bool UseScopes = hasLastingScopes(*A.Inst) && hasLastingScopes(*B.Inst);
  auto Everywhere = [&](const Access &One) {
    return MemoryLocation::getBeforeOrAfter(
        getLoadStorePointerOperand(One.Inst),
        UseScopes ? One.Inst->getAAMetadata() : AAMDNodes());
  };
  AA.enableCrossIterationMode();
  return AA.isNoAlias(Everywhere(A), Everywhere(B));
}

std::optional<KernelFootprints> KernelFootprints::compute(Function &Kernel,
                                                          Bounds &Limits) {
  if (count_if(instructions(Kernel), isGlobalAccess) > MaxAccesses)
    return std::nullopt;
  KernelFootprints Result;
  for (Instruction &I : instructions(Kernel)) {
    if (!isGlobalAccess(I)) {
      Result.HasUnboundedWrite |= hasHiddenAccess(I) && I.mayWriteToMemory();
      continue;
    }
    Access One(I, Limits.algebra());
    std::optional<Footprint> Reach = One.reach(Limits, Result.Guard);
    if (!Reach) {
      Result.Unbounded.push_back(One);
      Result.HasUnboundedWrite |= One.IsWrite;
      continue;
    }
    Array *Home = find_if(Result.Arrays, [&](const Array &A) {
      return A.Reach.Base == Reach->Base;
    });
    if (Home == Result.Arrays.end())
      Home = &Result.Arrays.emplace_back(Array{*Reach, {}});
    Home->Reach.include(*Reach, Limits.algebra(), Result.Guard);
    Home->Accesses.push_back(One);
    Home->Written |= One.IsWrite;
  }
  return Result;
}
