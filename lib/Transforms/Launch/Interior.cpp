//===- Interior.cpp - Find the threads that meet no edge case -------------===//

#include "Interior.h"
#include "../FastPaths/Separation.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace cudaclang;

namespace {

/// Says that Slope * index + Rest is not negative, along one axis.
struct Side {
  unsigned Axis;
  int64_t Slope;
  Polynomial Rest;
};

class Interior {
public:
  Interior(const Body &Kernel, HostGuard &Guard)
      : F(Kernel.function()), Loops(Kernel.get<LoopAnalysis>()),
        Dominators(Kernel.get<DominatorTreeAnalysis>()),
        Algebra(F, Loops, Dominators), Limits(Algebra), Guard(Guard),
        Host(Guard, Algebra) {}

  /// Returns the facts that it used.
  Facts shrinkToLive(GuardBox &Box);
  void dropUpperTests(ArrayRef<Form> Used, unsigned Axis);
  /// Returns whether anything was folded.
  bool fold(GuardBox &Core);
  Value *passed() {
    Host.require(Assumed);
    return Host.passed();
  }

private:
  std::optional<Side> asSide(const Polynomial &P) const;
  bool hasIndex(const Polynomial &P) const;
  void shrink(GuardBox &Box, const Side &S);
  Facts liveFacts();
  bool confine(ArrayRef<Form> Wanted, const Instruction &User, GuardBox &Core);
  bool isFarEdge(const Polynomial &Threshold) const;
  Value *foldCompare(ICmpInst &Compare, GuardBox &Core);
  Value *foldClamp(MinMaxIntrinsic &Clamp, GuardBox &Core);
  Value *foldWrap(Instruction &Remainder, GuardBox &Core);
  Value *restate(ICmpInst &Compare);

  Function &F;
  const LoopInfo &Loops;
  const DominatorTree &Dominators;
  Indices Algebra;
  Bounds Limits;
  HostGuard &Guard;
  HostGuard::Reader Host;
  Conditions Assumed;
  Facts Live;
  /// Values that some threshold subtracts, like r in "x < width - r".
  SmallVector<Symbol> Margins;
};

} // namespace

static bool isIndex(Symbol S) {
  std::optional<Coordinate> C = Indices::asCoordinate(S);
  return C && C->isIndex();
}

bool Interior::hasIndex(const Polynomial &P) const {
  return P.mentions(isIndex);
}

std::optional<Side> Interior::asSide(const Polynomial &P) const {
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    auto Line =
        P.linearIn(Indices::coordinate({Coordinate::GlobalIndex, Axis}));
    if (!Line || !Line->first.asConstant() || Line->first.isZero())
      continue;
    // Only loop counters may vary besides.
    if (Line->second.mentions([&](Symbol S) {
          return !Algebra.info(S).Fixed &&
                 Algebra.info(S).What != SymbolInfo::Counter;
        }))
      break;
    return Side{Axis, Line->first.constantTerm(), Line->second};
  }
  return std::nullopt;
}

void Interior::shrink(GuardBox &Box, const Side &S) {
  Polynomial Room = Algebra.quotient(S.Rest, std::abs(S.Slope));
  if (std::optional<int64_t> Last = Room.asConstant(); Last && S.Slope < 0)
    Box.MostAlong[S.Axis] = std::min<double>(Box.MostAlong[S.Axis], *Last + 1);
  Value *&Edge = S.Slope > 0 ? Box.Begin[S.Axis] : Box.End[S.Axis];
  Edge = Guard.Builder.CreateBinaryIntrinsic(
      S.Slope > 0 ? Intrinsic::smax : Intrinsic::smin, Edge,
      Host.evaluate(S.Slope > 0 ? -Room : Room + 1));
}

/// What holds wherever the kernel stores.
Facts Interior::liveFacts() {
  BasicBlock *Common = nullptr;
  for (Instruction &I : instructions(F))
    if (isa<StoreInst>(I) && isGlobalAccess(I))
      Common =
          Common ? Dominators.findNearestCommonDominator(Common, I.getParent())
                 : I.getParent();
  return Common ? Algebra.factsAt(Common) : Facts();
}

Facts Interior::shrinkToLive(GuardBox &Box) {
  Facts Used;
  for (const Form &Fact : liveFacts()) {
    std::optional<Side> S = asSide(Fact.Value);
    Conditions Needed;
    if (S && Algebra.isFixed(S->Rest) &&
        Algebra.availability(S->Rest) == Availability::Host &&
        Limits.establish(Fact.Needs, Needed) &&
        isAvailableOnHost(Needed, Algebra)) {
      Assumed.merge(Needed);
      shrink(Box, *S);
      Used.push_back(Fact);
    }
  }
  return Used;
}

void Interior::dropUpperTests(ArrayRef<Form> Used, unsigned Axis) {
  SmallVector<std::pair<Instruction *, bool>> Settled;
  for (Instruction &I : instructions(F))
    for (bool Holds : {true, false}) {
      auto *Compare = dyn_cast<ICmpInst>(&I);
      Facts Wanted = Compare && Compare->isRelational()
                         ? Algebra.factsFrom(Compare, Holds)
                         : Facts();
      std::optional<Side> S =
          Wanted.empty() ? std::nullopt : asSide(Wanted[0].Value);
      if (S && S->Axis == Axis && S->Slope < 0 &&
          any_of(
              Used,
              [&](const Form &Fact) {
                return Fact.Value == Wanted[0].Value &&
                       Fact.Needs == Wanted[0].Needs;
              }) &&
          all_of(
              drop_begin(Wanted),
              [&](const Form &Fact) {
                return Algebra.range(Fact.Value).Min >= 0;
              }))
        Settled.push_back({&I, Holds});
    }
  for (auto [Compare, Holds] : Settled)
    Compare->replaceAllUsesWith(ConstantInt::getBool(F.getContext(), Holds));
}

/// Shrinks \p Core so that all of \p Wanted holds wherever \p User runs.
bool Interior::confine(ArrayRef<Form> Wanted, const Instruction &User,
                       GuardBox &Core) {
  SmallVector<Side, 2> Sides;
  Conditions Needed;
  for (const Form &Fact : Wanted) {
    std::optional<Side> S = asSide(Fact.Value);
    // The rim is cut from the first two axes only.
    if (!S || S->Axis == 2)
      return false;
    std::optional<Polynomial> Least =
        Limits.lower(Fact.derive(S->Rest), User.getParent(), Needed);
    if (!Least || Algebra.availability(*Least) != Availability::Host)
      return false;
    Sides.push_back({S->Axis, S->Slope, *Least});
  }
  if (Sides.empty() || !isAvailableOnHost(Needed, Algebra))
    return false;
  Assumed.merge(Needed);
  for (const Side &S : Sides)
    shrink(Core, S);
  return true;
}

/// Whether most indices are likely to lie below \p Threshold.
bool Interior::isFarEdge(const Polynomial &Threshold) const {
  constexpr int64_t WidestMargin = 16;
  return any_of(Threshold.terms(), [&](const Term &T) {
    if (T.Factors.empty())
      return T.Coefficient > WidestMargin;
    return T.Coefficient > 0 && any_of(T.Factors, [&](Symbol S) {
             return Algebra.info(S).Fixed && !is_contained(Margins, S);
           });
  });
}

Value *Interior::foldCompare(ICmpInst &Compare, GuardBox &Core) {
  Form Index = Algebra.form(Compare.getOperand(0));
  Form Threshold = Algebra.form(Compare.getOperand(1));
  if (hasIndex(Threshold.Value))
    std::swap(Index, Threshold);
  bool Far = isFarEdge(Threshold.Value);
  auto Outcome = [&](bool Holds) {
    return ConstantInt::getBool(Compare.getContext(), Holds);
  };
  if (Compare.isEquality()) {
    std::optional<Side> S = asSide(Index.Value);
    Form Gap = Far ? Threshold - Index : Index - Threshold;
    if (!S || S->Slope < 0 || !confine(Gap - Form(1), Compare, Core))
      return nullptr;
    return Outcome(Compare.getPredicate() == CmpInst::ICMP_NE);
  }

  // The kernel's own bounds check says outright which side is inside.
  for (bool ByGuess : {false, true})
    for (bool Holds : {true, false}) {
      Facts Wanted = Algebra.factsFrom(&Compare, Holds);
      std::optional<Side> S =
          Wanted.empty() ? std::nullopt : asSide(Wanted[0].Value);
      if (!S || !(ByGuess ? Far == (S->Slope < 0)
                          : any_of(Live, [&](const Form &Fact) {
                              return Fact.Value == Wanted[0].Value;
                            })))
        continue;

      return confine(Wanted, Compare, Core) ? Outcome(Holds) : nullptr;
    }
  return nullptr;
}

Value *Interior::foldClamp(MinMaxIntrinsic &Clamp, GuardBox &Core) {
  Value *Index = Clamp.getLHS(), *Limit = Clamp.getRHS();
  if (hasIndex(Algebra.form(Limit).Value))
    std::swap(Index, Limit);
  Form Free = Algebra.form(Index), Bound = Algebra.form(Limit);
  if (Clamp.isMin() != isFarEdge(Bound.Value))
    return nullptr;
  Facts Wanted{Clamp.isMin() ? Bound - Free : Free - Bound};
  if (!Clamp.isSigned()) {
    if (Clamp.isMin())
      Wanted.push_back(Free);
    else if (Algebra.range(Bound.Value).Min < 0)
      return nullptr;
  }
  return confine(Wanted, Clamp, Core) ? Index : nullptr;
}

/// Folds (x + dx + width) % width, the neighbour on a periodic grid.
Value *Interior::foldWrap(Instruction &Remainder, GuardBox &Core) {
  Form Dividend = Algebra.form(Remainder.getOperand(0));
  Form Period = Algebra.form(Remainder.getOperand(1));
  std::optional<Side> S = asSide(Dividend.Value);
  if (!S || S->Slope != 1 || !Algebra.isFixed(Period.Value))
    return nullptr;
  Polynomial Index = Dividend.Value - S->Rest;
  if (none_of(Live, [&](const Form &Fact) {
        return Fact.Value == Period.Value - 1 - Index;
      }))
    return nullptr;
  bool Biased = S->Rest.divide(Period.Value).first == 1 ||
                (Period.Value.asConstant() &&
                 2 * S->Rest.constantTerm() > Period.Value.constantTerm());
  Form Result = Biased ? Dividend - Period : Dividend;
  if (!confine({Result, Period - Form(1) - Result}, Remainder, Core))
    return nullptr;
  IRBuilder<> Builder(&Remainder);
  return Biased ? Builder.CreateNSWSub(Remainder.getOperand(0),
                                       Remainder.getOperand(1))
                : Remainder.getOperand(0);
}

/// Rewrites a test in which the index cancels, as in a loop from x - r to x +
/// r, so that it visibly does not depend on the thread.
Value *Interior::restate(ICmpInst &Compare) {
  const Loop *L = Loops.getLoopFor(Compare.getParent());
  auto *Latch = L && L->isLoopSimplifyForm()
                    ? dyn_cast<BranchInst>(L->getLoopLatch()->getTerminator())
                    : nullptr;
  bool IsLatch =
      Latch && Latch->isConditional() && Latch->getCondition() == &Compare;
  std::optional<Form> Test;
  if (IsLatch)
    Test = Algebra.continuation(*L);
  else if (Compare.isSigned())
    Test = Algebra.factsFrom(&Compare, true).size() == 1
               ? std::optional(Algebra.factsFrom(&Compare, true)[0])
               : std::nullopt;
  if (!Test)
    return nullptr;
  Polynomial Slope, Rest = Test->Value;
  if (IsLatch)
    std::tie(Slope, Rest) = *Rest.linearIn(Algebra.counter(*L));
  Conditions Needed;
  if (!Algebra.isFixed(Rest) || !Slope.asConstant() ||
      Algebra.range(Rest).Max > 0x1p40 || Algebra.range(Rest).Min < -0x1p40 ||
      !Limits.establish(Test->Needs, Needed) ||
      !isAvailableOnHost(Needed, Algebra))
    return nullptr;
  Assumed.merge(Needed);

  IRBuilder<> Builder(IsLatch ? L->getLoopPreheader()->getTerminator()
                              : &Compare);
  Value *Room = LaunchGuardBuilder(Builder, Algebra).evaluateWrapping(Rest);
  if (IsLatch) {
    Builder.SetInsertPoint(L->getHeader(), L->getHeader()->begin());
    PHINode *Done = Builder.CreatePHI(Room->getType(), 2);
    Builder.SetInsertPoint(&Compare);
    Done->addIncoming(Builder.getInt64(0), L->getLoopPreheader());
    Done->addIncoming(
        Builder.CreateNSWSub(Done, Builder.getInt64(Slope.constantTerm())),
        L->getLoopLatch());
    return Builder.CreateICmp(Latch->getSuccessor(0) == L->getHeader()
                                  ? CmpInst::ICMP_SLE
                                  : CmpInst::ICMP_SGT,
                              Done, Room);
  }
  return Builder.CreateIsNotNeg(Room);
}

bool Interior::fold(GuardBox &Core) {
  Live = liveFacts();
  SmallVector<Instruction *> Candidates;
  for (Instruction &I : instructions(F)) {
    bool Wraps = I.getOpcode() == Instruction::SRem ||
                 I.getOpcode() == Instruction::URem;
    if ((!Wraps && !isa<ICmpInst, MinMaxIntrinsic>(I)) ||
        !(I.getOperand(0)->getType()->isIntegerTy(32) ||
          I.getOperand(0)->getType()->isIntegerTy(64)) ||
        !dependsOn(&I, [](Coordinate C) { return C.isIndex(); }))
      continue;
    Candidates.push_back(&I);
    for (unsigned Operand : {0, 1})
      if (Polynomial P = Algebra.form(I.getOperand(Operand)).Value;
          !hasIndex(P))
        for (const Term &T : P.terms())
          if (T.Coefficient < 0)
            append_range(Margins, T.Factors);
  }

  SmallVector<std::pair<Instruction *, WeakTrackingVH>> Folded;
  for (Instruction *I : Candidates) {
    Value *Result = nullptr;
    if (auto *Compare = dyn_cast<ICmpInst>(I)) {
      const Loop *L = Loops.getLoopFor(I->getParent());
      Result = restate(*Compare);
      // A loop does have to end, also in the interior.
      if (!Result && !(L && L->getLatchCmpInst() == I))
        Result = foldCompare(*Compare, Core);
    } else if (auto *Clamp = dyn_cast<MinMaxIntrinsic>(I)) {
      Result = foldClamp(*Clamp, Core);
    } else {
      Result = foldWrap(*I, Core);
    }
    if (Result)
      Folded.push_back({I, Result});
  }
  Host.require(Assumed);
  annotateExact(Assumed);
  Assumed = {};
  for (auto &[I, Result] : Folded)
    I->replaceAllUsesWith(Result);
  return !Folded.empty();
}

GuardBox cudaclang::findLiveBox(const Body &Kernel, HostGuard &Guard) {
  GuardBox Box = Guard.everything();
  Interior Analysis(Kernel, Guard);
  Analysis.shrinkToLive(Box);
  Guard.requireToRegroup(Analysis.passed());
  return Box;
}

Value *cudaclang::trimToLive(const Body &Kernel, HostGuard &Guard,
                             unsigned Axis) {
  GuardBox Box = Guard.everything();
  Interior Analysis(Kernel, Guard);
  Analysis.dropUpperTests(Analysis.shrinkToLive(Box), Axis);
  Guard.require(Analysis.passed());
  return Box.End[Axis];
}

Value *cudaclang::foldEdgeCases(const Body &Kernel, HostGuard &Guard,
                                GuardBox &Core) {
  // One round for each of max, min and the loop that they bound.
  constexpr unsigned MaxRounds = 3;
  Value *Holds = Guard.Builder.getTrue();
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    Kernel.prepareLoops();
    Interior Analysis(Kernel, Guard);
    if (!Analysis.fold(Core))
      break;
    Holds = Guard.Builder.CreateAnd(Analysis.passed(), Holds);
    Kernel.simplify();
  }
  return Holds;
}
