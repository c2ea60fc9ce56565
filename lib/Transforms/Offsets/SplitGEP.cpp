//===- SplitGEP.cpp - One base register, many immediates ------------------===//

#include "cudaclang/Transforms/Offsets/SplitGEP.h"
#include "LinearAddress.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/Local.h"
#include <map>

using namespace llvm;
using namespace cudaclang;

static constexpr char PassName[] = "cudaclang-split-gep";
/// Of the signed immediate in a machine instruction.
static constexpr unsigned ImmediateBits = 24;

namespace {

struct Member {
  Use *Address;
  int64_t Constant;
  /// An earlier member that always runs first, or else this one.
  unsigned Leader;

  Instruction *access() const { return cast<Instruction>(Address->getUser()); }
};

/// Accesses whose addresses differ by constants, each after its dominators.
struct Group {
  LinearAddress Shape;
  SmallVector<Member, 2> Members;
  /// Where to compute a base afresh, if no member's address will do.
  Instruction *Fresh = nullptr;
};

} // namespace

static void addMember(Group &Similar, Use &Address, const LinearAddress &Linear,
                      const DominatorTree &Dominators) {
  int64_t Constant =
      Linear.IsSmall ? int32_t(Linear.Offset.Constant) : Linear.Offset.Constant;
  Member New{&Address, Constant, unsigned(Similar.Members.size())};
  if (!Similar.Members.empty()) {
    // An address that was not accessed may have wrapped, or be poison.
    const Member &Leader = Similar.Members[Similar.Members.back().Leader];
    if (Dominators.dominates(Leader.access(), New.access()) &&
        isInt<ImmediateBits>(uint64_t(Constant) - Leader.Constant))
      New.Leader = Leader.Leader;
  }
  Similar.Members.push_back(New);
  Similar.Shape.Offset.Wasteful |= Linear.Offset.Wasteful;
}

static SmallVector<Group, 0> findGroups(AddressReader &Reader,
                                        DominatorTree &Dominators) {
  SmallVector<Group, 0> Groups;
  std::map<std::pair<Value *, decltype(Sum::Terms)>, unsigned> Indices;
  for (DomTreeNode *Node : depth_first(Dominators.getRootNode()))
    for (Instruction &I : *Node->getBlock()) {
      if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
        continue;
      Use &Address = I.getOperandUse(isa<StoreInst>(I));
      LinearAddress Linear = Reader.read(Address);
      if (Linear.Offset.Terms.empty() ||
          (Linear.IsSmall && Reader.readsBySign()))
        continue;
      auto [Entry, IsNew] = Indices.try_emplace(
          {Linear.Root, Linear.Offset.Terms}, Groups.size());
      if (IsNew)
        Groups.push_back({Linear, {}});
      addMember(Groups[Entry->second], Address, Linear, Dominators);
    }
  return Groups;
}

/// A fresh base saves 64-bit arithmetic, or several leaders' arithmetic. In
/// global memory it would itself need 64 bits for every term.
static bool freshBasePays(const Group &Similar) {
  return Similar.Shape.IsSmall &&
         (Similar.Shape.Offset.Wasteful ||
          any_of(Similar.Members, [&](const Member &M) {
            return M.Leader &&
                   M.Address->get() != Similar.Members.front().Address->get();
          }));
}

static Value *emitBase(const Group &Similar, const AddressReader &Reader,
                       const LoopInfo &Loops) {
  // Outer terms first, so that LICM can hoist their sum.
  auto DepthOf = [&](const auto &Term) {
    const Leaf &Part = Reader.leaf(Term.first);
    unsigned Depth = 0;
    for (Value *V : {Part.Left, Part.Right})
      if (auto *I = dyn_cast_or_null<Instruction>(V))
        Depth = std::max(Depth, Loops.getLoopDepth(I->getParent()));
    return Depth;
  };
  auto Terms = Similar.Shape.Offset.Terms;
  sort(Terms, [&](const auto &A, const auto &B) {
    return std::pair(DepthOf(A), A) < std::pair(DepthOf(B), B);
  });

  IRBuilder<> Builder(Similar.Fresh);
  Value *Total = nullptr;
  for (auto [Index, Factor] : Terms) {
    Value *Term = Reader.emit(Index, Builder);
    if (Factor != 1)
      Term = Builder.CreateMul(Term, Builder.getInt32(uint32_t(Factor)));
    Total = Total ? Builder.CreateAdd(Total, Term) : Term;
  }
  // As one index, it is right for pointers of either width.
  return Builder.CreatePtrAdd(Similar.Shape.Root, Total, "base");
}

/// Returns whether any address changed.
static bool shareBases(Function &F, AddressReader &Reader,
                       FunctionAnalysisManager &Analyses) {
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  auto &Remarks = Analyses.getResult<OptimizationRemarkEmitterAnalysis>(F);
  SmallVector<Group, 0> Groups = findGroups(Reader, Dominators);
  if (Reader.readsBySign())
    for (Instruction *Addition : Reader.mayWrap())
      Remarks.emit([&] {
        return OptimizationRemarkMissed(PassName, "MayWrap", Addition)
               << "a constant stays in an index that may wrap; a signed or "
                  "64-bit index would not";
      });

  // Every question of order comes before the first change, after which a block
  // would be numbered anew for each.
  for (Group &Similar : Groups)
    if (freshBasePays(Similar))
      for (const Member &M : Similar.Members)
        Similar.Fresh = Similar.Fresh ? Dominators.findNearestCommonDominator(
                                            Similar.Fresh, M.access())
                                      : M.access();

  SmallVector<WeakTrackingVH> Replaced;
  for (const Group &Similar : Groups) {
    Value *Fresh = Similar.Fresh ? emitBase(Similar, Reader,
                                            Analyses.getResult<LoopAnalysis>(F))
                                 : nullptr;
    size_t Before = Replaced.size();
    for (const Member &M : Similar.Members) {
      const Member &Leader = Similar.Members[M.Leader];
      if (!Fresh && M.Address->get() == Leader.Address->get())
        continue;
      IRBuilder<> Builder(M.access());
      Value *Base = Fresh ? Fresh : Leader.Address->get();
      int64_t Immediate =
          Fresh ? M.Constant : uint64_t(M.Constant) - Leader.Constant;
      Replaced.push_back(M.Address->get());
      *M.Address =
          !Immediate ? Base
                     : Builder.CreatePtrAdd(
                           Base,
                           ConstantInt::getSigned(
                               F.getDataLayout().getIndexType(Base->getType()),
                               Immediate),
                           "",
                           Fresh ? GEPNoWrapFlags::none()
                                 : GEPNoWrapFlags::inBounds());
    }
    if (Replaced.size() > Before && Similar.Members.size() > 1)
      Remarks.emit([&] {
        return OptimizationRemark(PassName, "Split",
                                  Similar.Members.front().access())
               << ore::NV("Accesses", Similar.Members.size())
               << " accesses share a base address";
      });
  }
  bool Changed = !Replaced.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
  return Changed;
}

PreservedAnalyses SplitGEPPass::run(Function &F,
                                    FunctionAnalysisManager &Analyses) {
  AddressReader ByFlags(F.getDataLayout(), /*BySign=*/false);
  bool Changed = shareBases(F, ByFlags, Analyses);
  if (ByFlags.wasBlocked()) {
    AddressReader BySign(F.getDataLayout(), /*BySign=*/true);
    Changed |= shareBases(F, BySign, Analyses);
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
