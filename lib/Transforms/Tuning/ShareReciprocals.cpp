//===- ShareReciprocals.cpp - Divide many times for the price of once -----===//

#include "cudaclang/Transforms/Tuning/ShareReciprocals.h"
#include "LaunchStride.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace cudaclang;

#define DEBUG_TYPE "cudaclang-share-reciprocals"

namespace {

/// Divisions that one reciprocal serves. They have one divisor and signedness.
struct Group {
  /// The reciprocal is computed before this, which dominates the divisions.
  Instruction *Anchor;
  SmallVector<BinaryOperator *> Divisions;
};

/// Finds the groups that pay.
struct Planner {
  LoopInfo &Loops;
  DominatorTree &Dominators;
  ScalarEvolution &Evolution;

  Instruction *earliestUsefulPlace(BinaryOperator *Division) const;
  uint64_t expectedTrips(const Loop &L) const;
  bool pays(const Group &G) const;
  void plan(ArrayRef<BinaryOperator *> Divisions,
            SmallVectorImpl<Group> &Groups) const;
};

} // namespace

static bool isSigned(const Instruction *Division) {
  return Division->getOpcode() == Instruction::SDiv ||
         Division->getOpcode() == Instruction::SRem;
}

/// LLVM freezes the divisor afresh for each division that has a remainder.
static Value *divisorOf(const Instruction *Division) {
  auto *Frozen = dyn_cast<FreezeInst>(Division->getOperand(1));
  return Frozen ? Frozen->getOperand(0) : Division->getOperand(1);
}

/// Outside every loop in which the divisor stays the same, and no earlier.
Instruction *Planner::earliestUsefulPlace(BinaryOperator *Division) const {
  Instruction *Place = Division;
  for (Loop *L = Loops.getLoopFor(Division->getParent());
       L && L->isLoopInvariant(divisorOf(Division)); L = L->getParentLoop())
    Place = Dominators[L->getHeader()]->getIDom()->getBlock()->getTerminator();
  return Place;
}

uint64_t Planner::expectedTrips(const Loop &L) const {
  constexpr uint64_t Usual = 8;
  for (PHINode &Counter : L.getHeader()->phis())
    if (stridesByLaunch(Counter, Evolution))
      return 1;
  uint64_t Most = Evolution.getSmallConstantMaxTripCount(&L);
  return Most ? std::min(Most, Usual) : Usual;
}

bool Planner::pays(const Group &G) const {
  // Small 64-bit operands already take a 32-bit short cut, which leaves less to
  // gain for a dearer reciprocal.
  uint64_t BreakEven = G.Divisions.front()->getType()->isIntegerTy(64) ? 8 : 3;
  SmallPtrSet<Value *, 8> Dividends;
  uint64_t Uses = 0;
  for (BinaryOperator *Division : G.Divisions) {
    if (!Dividends.insert(Division->getOperand(0)).second)
      continue;
    uint64_t Times = 1;
    for (Loop *L = Loops.getLoopFor(Division->getParent());
         L && !L->contains(G.Anchor) && Times < BreakEven;
         L = L->getParentLoop())
      Times *= expectedTrips(*L);
    Uses += Times;
  }
  return Uses >= BreakEven;
}

/// \p Divisions have one divisor, and each comes after those that dominate it.
void Planner::plan(ArrayRef<BinaryOperator *> Divisions,
                   SmallVectorImpl<Group> &Groups) const {
  SmallVector<BinaryOperator *> Left(Divisions);
  while (!Left.empty()) {
    Group G{earliestUsefulPlace(Left.front()), {}};
    auto Served = [&](BinaryOperator *Division) {
      return Division == G.Anchor || Dominators.dominates(G.Anchor, Division);
    };
    copy_if(Left, std::back_inserter(G.Divisions), Served);
    erase_if(Left, Served);
    if (pays(G))
      Groups.push_back(std::move(G));
  }
}

static Value *magnitude(IRBuilder<> &B, Value *V, bool Signed) {
  return Signed ? B.CreateBinaryIntrinsic(Intrinsic::abs, V, B.getFalse()) : V;
}

static void rewrite(const Group &G) {
  IRBuilder<> B(G.Anchor);
  BinaryOperator *First = G.Divisions.front();
  bool Signed = isSigned(First);
  Type *Ty = First->getType();
  Value *Divisor = B.CreateFreeze(divisorOf(First));
  Value *D = B.CreateBinaryIntrinsic(
      Intrinsic::umax, magnitude(B, Divisor, Signed), ConstantInt::get(Ty, 1));
  Value *Reciprocal =
      B.CreateUDiv(Constant::getAllOnesValue(Ty), D, "reciprocal");
  Intrinsic::ID MultiplyHigh = Ty->isIntegerTy(64) ? Intrinsic::nvvm_mulhi_ull
                                                   : Intrinsic::nvvm_mulhi_ui;

  for (BinaryOperator *Division : G.Divisions) {
    B.SetInsertPoint(Division);
    Value *Dividend = B.CreateFreeze(Division->getOperand(0));
    Value *N = magnitude(B, Dividend, Signed);
    Value *Estimate = B.CreateIntrinsic(MultiplyHigh, {N, Reciprocal});
    Value *Rest = B.CreateSub(N, B.CreateMul(Estimate, D));
    bool IsRemainder = Division->getOpcode() == Instruction::URem ||
                       Division->getOpcode() == Instruction::SRem;
    Value *Result;
    if (IsRemainder) {
      // The difference wraps to a larger number if the estimate was right.
      Result =
          B.CreateBinaryIntrinsic(Intrinsic::umin, Rest, B.CreateSub(Rest, D));
    } else {
      Result =
          B.CreateAdd(Estimate, B.CreateZExt(B.CreateICmpUGE(Rest, D), Ty));
    }
    if (Signed) {
      Value *Sign = IsRemainder ? Dividend : B.CreateXor(Dividend, Divisor);
      Result = B.CreateSelect(B.CreateIsNeg(Sign), B.CreateNeg(Result), Result);
    }
    Result->takeName(Division);
    Division->replaceAllUsesWith(Result);
  }
}

PreservedAnalyses ShareReciprocalsPass::run(Function &F,
                                            FunctionAnalysisManager &Analyses) {
  MapVector<std::pair<Value *, unsigned>, SmallVector<BinaryOperator *>>
      ByDivisor;
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    for (Instruction &I : *Block)
      if (I.isIntDivRem() && !isa<Constant>(divisorOf(&I)) &&
          (I.getType()->isIntegerTy(32) || I.getType()->isIntegerTy(64)))
        ByDivisor[{divisorOf(&I), isSigned(&I)}].push_back(
            cast<BinaryOperator>(&I));
  if (ByDivisor.empty())
    return PreservedAnalyses::all();

  Planner P{Analyses.getResult<LoopAnalysis>(F),
            Analyses.getResult<DominatorTreeAnalysis>(F),
            Analyses.getResult<ScalarEvolutionAnalysis>(F)};
  SmallVector<Group> Groups;
  for (const auto &Divisions : make_second_range(ByDivisor))
    P.plan(Divisions, Groups);
  if (Groups.empty())
    return PreservedAnalyses::all();

  auto &Remarks = Analyses.getResult<OptimizationRemarkEmitterAnalysis>(F);
  for (const Group &G : Groups) {
    Remarks.emit([&] {
      return OptimizationRemark(DEBUG_TYPE, "Shared", G.Divisions.front())
             << "repeated division by one value became multiplication";
    });
    rewrite(G);
  }
  for (const Group &G : Groups)
    for (BinaryOperator *Division : G.Divisions)
      Division->eraseFromParent();
  return PreservedAnalyses::none().preserveSet<CFGAnalyses>();
}
