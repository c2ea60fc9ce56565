//===- Spread.cpp - Turn a loop's iterations into logical threads ---------===//

#include "Spread.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace cudaclang;

namespace {

class Spreader {
public:
  Spreader(const Body &Kernel, Loop &L, HostGuard &Guard)
      : F(Kernel.function()), L(L), Guard(Guard),
        Algebra(F, Kernel.get<LoopAnalysis>(),
                Kernel.get<DominatorTreeAnalysis>()),
        Limits(Algebra) {}

  /// Whether the loop is counted and hands nothing on.
  bool analyze();
  /// For a loop in which the threads along one axis take turns.
  bool widenAxis();
  bool addAxis(unsigned Axis);

private:
  bool isOnlyCounted(Value *Index, const Polynomial &Entered);
  void runOnce();

  Function &F;
  Loop &L;
  HostGuard &Guard;
  Indices Algebra;
  Bounds Limits;
  Conditions Assumed;
  /// Iteration c runs if Room - c * Pace is not negative.
  Polynomial Room, Pace;
  /// What each of the header's phis grows by.
  SmallVector<Polynomial> Steps;
  SmallVector<StoreInst *> StoresBefore;
};

} // namespace

bool Spreader::analyze() {
  if (!L.isLoopSimplifyForm() || L.getExitingBlock() != L.getLoopLatch() ||
      !L.getExitBlock()->phis().empty())
    return false;
  for (Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!I.mayWriteToMemory() || (Call && Call->isAssumeLikeIntrinsic()))
      continue;
    if (!isGlobalAccess(I))
      return false;
    if (L.contains(&I))
      continue;
    if (isPotentiallyReachable(L.getHeader(), I.getParent()))
      return false;
    StoresBefore.push_back(cast<StoreInst>(&I));
  }

  std::optional<Form> GoesOn = Algebra.continuation(L);
  if (!GoesOn || !Limits.establish(GoesOn->Needs, Assumed))
    return false;
  Symbol Counter = Algebra.counter(L);
  auto [Slope, Rest] = *GoesOn->Value.linearIn(Counter);
  Pace = -Slope;
  Room = Rest + Pace;
  for (PHINode &Phi : L.getHeader()->phis()) {
    if (!Phi.getType()->isIntegerTy())
      return false;
    Form Value = Algebra.form(&Phi);
    auto Line = Value.Value.linearIn(Counter);
    if (!Line || Line->first.isZero() || !Algebra.isFixed(Line->first) ||
        !Limits.establish(Value.Needs, Assumed))
      return false;
    Steps.push_back(Line->first);
  }
  return Algebra.isFixed(Pace) &&
         Algebra.availability(Pace) == Availability::Host &&
         Assumed.require(Algebra, Pace - 1) &&
         isAvailableOnHost(Assumed, Algebra);
}

void Spreader::runOnce() {
  // What was promised of each iteration says nothing about two of them.
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (!hasLastingScopes(I))
        I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
  BasicBlock *Latch = L.getLoopLatch(), *Exit = L.getExitBlock();
  L.getHeader()->removePredecessor(Latch);
  ReplaceInstWithInst(Latch->getTerminator(), BranchInst::Create(Exit));
}

/// Whether \p Index only starts the loop's counters and decides whether the
/// loop is entered at all.
bool Spreader::isOnlyCounted(Value *Index, const Polynomial &Entered) {
  return all_of(Index->users(), [&](User *U) {
    if (isa<ZExtInst, SExtInst>(U))
      return isOnlyCounted(U, Entered);
    if (auto *Phi = dyn_cast<PHINode>(U))
      return Phi->getParent() == L.getHeader();
    return isa<ICmpInst>(U) && any_of(std::array{true, false}, [&](bool Holds) {
             Facts Found = Algebra.factsFrom(U, Holds);
             return !Found.empty() && Found[0].Value == Entered &&
                    !cast<ICmpInst>(U)->isEquality() &&
                    Limits.establish(Found[0].Needs, Assumed);
           });
  });
}

bool Spreader::widenAxis() {
  // Any other stride is no block's or grid's size, and would fail the guard.
  constexpr int64_t LeastBlock = 32;
  if (!StoresBefore.empty() || Steps.empty() ||
      (Pace.asConstant() < LeastBlock && !Pace.mentions([](Symbol S) {
        return Indices::asCoordinate(S).has_value();
      })))
    return false;
  std::optional<Coordinate> Index;
  for (auto [Phi, Step] : zip(L.getHeader()->phis(), Steps)) {
    Value *Start = Phi.getIncomingValueForBlock(L.getLoopPreheader());
    match(Start, m_ZExtOrSExt(m_Value(Start)));
    std::optional<Coordinate> Own = matchCoordinate(Start);
    if (!Own || !Own->isIndex() || Step != Pace || (Index && !(Own == Index)))
      return false;
    Index = Own;
  }
  Polynomial Last = Room + Polynomial::of(Indices::coordinate(*Index));
  if (!Algebra.isFixed(Last) ||
      Algebra.availability(Last) != Availability::Host)
    return false;
  for (Instruction &I : instructions(F))
    if (matchCoordinate(&I) == Index && !isOnlyCounted(&I, Room))
      return false;
  if (!isAvailableOnHost(Assumed, Algebra))
    return false;

  HostGuard::Reader Host(Guard, Algebra);
  Host.require(Assumed);
  Polynomial Threads =
      Polynomial::of(Indices::coordinate({Coordinate::Extent, Index->Axis}));
  Host.require(Guard.Builder.CreateIsNull(Host.evaluate(Threads - Pace)));
  Value *Count = Host.evaluate(Last + 1);
  Guard.require(Host.passed());
  Guard.setExtent(Index->Axis, Count);
  runOnce();
  return true;
}

bool Spreader::addAxis(unsigned Axis) {
  std::optional<Polynomial> Most = Limits.upper(Room, L.getHeader(), Assumed);
  if (!Most || !Pace.asConstant() || !isAvailableOnHost(Assumed, Algebra) ||
      Algebra.availability(*Most) != Availability::Host ||
      Room.mentions([&](Symbol S) {
        return !Algebra.info(S).Source && !Indices::asCoordinate(S);
      }))
    return false;
  HostGuard::Reader Host(Guard, Algebra);
  Host.require(Assumed);
  // A few iterations are better left to one thread.
  constexpr int64_t LeastIterations = 16;
  Polynomial Iterations = Algebra.quotient(*Most, Pace) + 1;
  Host.require(Host.isNonNegative(Iterations - LeastIterations));
  Value *Count = Host.evaluate(Iterations);
  Guard.require(Host.passed());
  Guard.setExtent(Axis, Count);

  BasicBlock *Preheader = L.getLoopPreheader(), *Header = L.getHeader(),
             *Exit = L.getExitBlock();
  Coordinate Index{Coordinate::GlobalIndex, Axis};
  Polynomial Iteration = Polynomial::of(Indices::coordinate(Index));
  IRBuilder<> Builder(Preheader->getTerminator());
  GuardBuilder Device(Builder, Algebra);
  Value *Runs = Builder.CreateICmpSLE(Device.evaluateWrapping(Iteration * Pace),
                                      Device.evaluateWrapping(Room));
  SmallVector<Value *> Advances;
  for (auto [Phi, Step] : zip(Header->phis(), Steps))
    Advances.push_back(Builder.CreateTrunc(
        Device.evaluateWrapping(Iteration * Step), Phi.getType()));
  Builder.SetInsertPoint(Header, Header->getFirstInsertionPt());
  for (auto [Phi, Advance] : zip(Header->phis(), Advances))
    Phi.replaceAllUsesWith(
        Builder.CreateAdd(Phi.getIncomingValueForBlock(Preheader), Advance));
  runOnce();
  ReplaceInstWithInst(Preheader->getTerminator(),
                      BranchInst::Create(Header, Exit, Runs));

  for (StoreInst *Store : StoresBefore) {
    Builder.SetInsertPoint(Store);
    Value *IsFirst = Builder.CreateIsNull(readCoordinate(Builder, Index));
    Store->moveBefore(
        SplitBlockAndInsertIfThen(IsFirst, Store, false)->getIterator());
  }
  return true;
}

std::optional<DebugLoc> cudaclang::spreadLoop(const Body &Kernel,
                                              IndexSpace &Space,
                                              HostGuard &Guard,
                                              bool MayAddAxis) {
  Kernel.prepareLoops();
  LoopInfo &Loops = Kernel.get<LoopAnalysis>();
  if (Loops.getTopLevelLoops().size() != 1)
    return std::nullopt;
  Loop &L = **Loops.begin();
  DebugLoc Line = L.getStartLoc();
  {
    Spreader Spread(Kernel, L, Guard);
    if (!Spread.analyze())
      return std::nullopt;
    if (!Spread.widenAxis()) {
      if (!MayAddAxis || Space.NumUsed == NumAxes ||
          !Spread.addAxis(Space.NumUsed))
        return std::nullopt;
      ++Space.NumUsed;
    }
  }
  Space.Natural = false;
  Space.Sequential = true;
  Kernel.simplify();
  return Line;
}
