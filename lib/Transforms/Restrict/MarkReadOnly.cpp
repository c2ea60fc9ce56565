//===- MarkReadOnly.cpp - Find the loads that may be ld.global.nc ---------===//

#include "cudaclang/Transforms/Restrict/MarkReadOnly.h"
#include "cudaclang/Analysis/Origins/PointerOrigins.h"
#include "cudaclang/Analysis/Synchronization.h"
#include "cudaclang/Transforms/Restrict/Parameters.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace cudaclang;

/// Of the distinct ways in which one launch writes.
static constexpr unsigned MaxWrites = 64;

namespace {

/// All that we know about the memory that one instruction touches.
struct Access {
  PointerOrigins::Sources Sources;
  const MDNode *Within;
  const MDNode *Apart;

  bool operator==(const Access &Other) const {
    return Within == Other.Within && Apart == Other.Apart &&
           Sources.Elsewhere == Other.Sources.Elsewhere &&
           Sources.Objects == Other.Sources.Objects;
  }
};

/// What some code does that could change global memory under a load.
struct Effects {
  enum Level {
    /// Only the writes listed.
    Listed,
    /// Those, but barriers let one thread see another's.
    Exchanged,
    /// Also writes that are not listed, such as another kernel's.
    Unlisted,
    /// Also waits for writes that restrict is not trusted to rule out.
    Acquires,
  };
  Level Kind = Listed;
  /// The reason for Kind, for remarks.
  StringRef Cause;
  SmallVector<Access, 0> Writes;

  bool raise(Level To, StringRef Why) {
    if (To <= Kind)
      return false;
    Kind = To;
    Cause = Why;
    if (Kind >= Unlisted)
      Writes.clear();
    return true;
  }
  bool add(const Access &Write) {
    if (Kind >= Unlisted || is_contained(Writes, Write))
      return false;
    if (Writes.size() == MaxWrites)
      return raise(Unlisted, "too many different stores");
    Writes.push_back(Write);
    return true;
  }
  bool include(const Effects &Other) {
    bool Changed = raise(Other.Kind, Other.Cause);
    for (const Access &Write : Other.Writes)
      Changed |= add(Write);
    return Changed;
  }
};

struct FunctionInfo {
  /// At first its own; in the end, those of every launch that runs it.
  Effects Launch;
  SetVector<const Function *> Callees, Callers;
  SmallVector<const Instruction *, 1> CallSites;
  /// Whether a thread runs it at most once; unset until asked.
  std::optional<bool> RunsOnce;
};

class ReadOnlyAnalysis {
public:
  explicit ReadOnlyAnalysis(const Module &M);

  bool readsGlobalMemory(const LoadInst &Load) const {
    return Origins.of(Load.getPointerOperand()).Spaces.without(ConstantSpace) ==
           SpaceSet(GlobalSpace);
  }
  /// Whether the user said anything about what \p Load reads.
  bool hasPromise(const LoadInst &Load) const;
  /// What may change the memory that \p Load reads, if anything.
  std::optional<StringRef> obstacle(const LoadInst &Load);

private:
  void scan(const Function &F);
  void addEffects(const Instruction &I, Effects &Own);
  void spread(SetVector<const Function *> FunctionInfo::*Along);
  bool runsOnce(const Function &F);
  Access accessOf(const Instruction &I, const Value *Pointer) const;

  bool scopesExclude(const Access &Inside, const Access &Outside) const;

  PointerOrigins Origins;
  MapVector<const Function *, FunctionInfo> Functions;
  DenseSet<const BasicBlock *> InCycle;
  /// Scopes that begin anew within one run of their function.
  DenseSet<const MDNode *> Repeated;
  DenseSet<const MDNode *> Declared;
};

} // namespace

Access ReadOnlyAnalysis::accessOf(const Instruction &I,
                                  const Value *Pointer) const {
  return {Origins.sourcesOf(Pointer),
          I.getMetadata(LLVMContext::MD_alias_scope),
          I.getMetadata(LLVMContext::MD_noalias)};
}

void ReadOnlyAnalysis::addEffects(const Instruction &I, Effects &Own) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (SyncKind Kind = classifySync(I); ordersMemory(Kind)) {
    bool Acquires = mayAcquire(I) && !(Call && isRuntimeCall(*Call));
    Own.raise(Acquires                    ? Effects::Acquires
              : Kind == SyncKind::Barrier ? Effects::Exchanged
                                          : Effects::Unlisted,
              describe(Kind));
    return;
  }
  if (!I.mayWriteToMemory() || (Call && Call->onlyAccessesInaccessibleMemory()))
    return;
  for (const Use &Operand : Call ? Call->args() : I.operands()) {
    bool IsWritten = Call ? !Call->onlyReadsMemory(Operand.getOperandNo())
                          : Operand.getOperandNo() == isa<StoreInst>(I);
    if (IsWritten && Operand->getType()->isPtrOrPtrVectorTy() &&
        Origins.of(Operand).Spaces.contains(GlobalSpace))
      Own.add(accessOf(I, Operand));
  }
}

void ReadOnlyAnalysis::scan(const Function &F) {
  for (auto Component = scc_begin(&F); !Component.isAtEnd(); ++Component)
    if (Component.hasCycle())
      InCycle.insert_range(*Component);

  FunctionInfo &Info = Functions[&F];
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (const auto *Declaration = dyn_cast<NoAliasScopeDeclInst>(&I)) {
      const auto *Scope =
          cast<MDNode>(Declaration->getScopeList()->getOperand(0));
      if (!Declared.insert(Scope).second || InCycle.contains(I.getParent()))
        Repeated.insert(Scope);
    } else if (const Function *Callee = Call ? knownCallee(*Call) : nullptr) {
      Info.Callees.insert(Callee);
      Functions[Callee].Callers.insert(&F);
      Functions[Callee].CallSites.push_back(Call);
    } else {
      addEffects(I, Info.Launch);
    }
  }
}

void ReadOnlyAnalysis::spread(
    SetVector<const Function *> FunctionInfo::*Along) {
  SetVector<const Function *> Worklist(from_range, make_first_range(Functions));
  while (!Worklist.empty()) {
    const FunctionInfo &From = Functions[Worklist.pop_back_val()];
    for (const Function *To : From.*Along)
      if (&Functions[To] != &From && Functions[To].Launch.include(From.Launch))
        Worklist.insert(To);
  }
}

ReadOnlyAnalysis::ReadOnlyAnalysis(const Module &M) : Origins(M) {
  for (const Function &F : M)
    if (!F.isDeclaration())
      Functions[&F];
  for (const Function *F : make_first_range(Functions))
    scan(*F);
  spread(&FunctionInfo::Callers);
  for (auto &[F, Info] : Functions)
    if (hasUnknownCallers(*F))
      Info.Launch.raise(Effects::Acquires, "callers that cannot be seen");
  spread(&FunctionInfo::Callees);
}

bool ReadOnlyAnalysis::runsOnce(const Function &F) {
  // Follow the chain of sole callers up to one that is called only by kernels.
  SmallVector<FunctionInfo *> Chain;
  FunctionInfo *Info = &Functions[&F];
  bool Once = false;
  while (!Info->RunsOnce) {
    Info->RunsOnce = false;
    Chain.push_back(Info);
    if (Info->CallSites.size() != Info->Callers.size() ||
        any_of(Info->CallSites, [&](const Instruction *Call) {
          return InCycle.contains(Call->getParent());
        }))
      break;
    Once = all_of(Info->Callers,
                  [](const Function *Caller) { return isKernel(*Caller); });
    if (Once || Info->Callers.size() != 1)
      break;
    Info = &Functions[Info->Callers.front()];
  }
  Once |= *Info->RunsOnce;
  for (FunctionInfo *Link : Chain)
    Link->RunsOnce = Once;
  return Once;
}

static bool isUnwritten(const PointerOrigins::Sources &Sources) {
  return !Sources.Elsewhere &&
         all_of(Sources.Objects, [](const Origin *Object) {
           return Object->Restrict && !Object->mayBeWritten();
         });
}

static bool haveDistinctSources(const Access &A, const Access &B) {
  auto IsOutOfReach = [](const Origin *Object) {
    return Object->Restrict && !Object->Escaped;
  };
  for (auto [One, Other] : {std::pair(&A, &B), std::pair(&B, &A)})
    if (One->Sources.Elsewhere &&
        (Other->Sources.Elsewhere ||
         !all_of(Other->Sources.Objects, IsOutOfReach)))
      return false;
  for (const Origin *X : A.Sources.Objects)
    for (const Origin *Y : B.Sources.Objects)
      if (X == Y || !(X->Restrict || Y->Restrict ||
                      (isa<GlobalVariable>(X->Definition) &&
                       isa<GlobalVariable>(Y->Definition))))
        return false;
  return true;
}

/// LLVM's rule for scopes, less those that do not last.
bool ReadOnlyAnalysis::scopesExclude(const Access &Inside,
                                     const Access &Outside) const {
  if (!Inside.Within || !Outside.Apart)
    return false;
  SmallDenseMap<const MDNode *, bool> ExcludesByDomain;
  for (const MDOperand &Operand : Inside.Within->operands()) {
    const auto *Scope = cast<MDNode>(Operand);
    ExcludesByDomain.try_emplace(AliasScopeNode(Scope).getDomain(), true)
        .first->second &= !Repeated.contains(Scope) &&
                          is_contained(Outside.Apart->operands(), Scope);
  }
  return is_contained(make_second_range(ExcludesByDomain), true);
}

bool ReadOnlyAnalysis::hasPromise(const LoadInst &Load) const {
  Access Read = accessOf(Load, Load.getPointerOperand());
  return Read.Within || any_of(Read.Sources.Objects, [](const Origin *Object) {
           return Object->Restrict;
         });
}

std::optional<StringRef> ReadOnlyAnalysis::obstacle(const LoadInst &Load) {
  const Effects &Launch = Functions[Load.getFunction()].Launch;
  Access Read = accessOf(Load, Load.getPointerOperand());
  if (Launch.Kind != Effects::Acquires && isUnwritten(Read.Sources))
    return std::nullopt;
  if (Launch.Kind >= Effects::Unlisted)
    return Launch.Cause;
  for (const Access &Write : Launch.Writes) {
    if (haveDistinctSources(Read, Write))
      continue;
    if (!(scopesExclude(Read, Write) || scopesExclude(Write, Read)) ||
        !runsOnce(*Load.getFunction()))
      return "a store that may reach the same memory";
    // A scope speaks for one thread; a kernel's parameters are those of all.
    if (Launch.Kind == Effects::Exchanged)
      return Launch.Cause;
  }
  return std::nullopt;
}

PreservedAnalyses MarkReadOnlyPass::run(Module &M, ModuleAnalysisManager &) {
  ReadOnlyAnalysis Analysis(M);
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    OptimizationRemarkEmitter Remarks(&F);
    for (Instruction &I : instructions(F)) {
      auto *Load = dyn_cast<LoadInst>(&I);
      if (!Load || !Load->isSimple() ||
          Load->hasMetadata(LLVMContext::MD_invariant_load) ||
          !Analysis.readsGlobalMemory(*Load))
        continue;
      if (std::optional<StringRef> Obstacle = Analysis.obstacle(*Load)) {
        if (Analysis.hasPromise(*Load))
          Remarks.emit([&] {
            return OptimizationRemarkMissed(RestrictPassName, "MayChange", Load)
                   << "no ld.global.nc: the kernel has " << *Obstacle;
          });
        continue;
      }
      Load->setMetadata(LLVMContext::MD_invariant_load,
                        MDNode::get(M.getContext(), {}));
      Remarks.emit([&] {
        return OptimizationRemark(RestrictPassName, "ReadOnly", Load)
               << "read-only data is loaded with ld.global.nc";
      });
    }
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
