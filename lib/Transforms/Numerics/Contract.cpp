//===- Contract.cpp - Decide once which products are fused ----------------===//
//
// To give nvcc's bits, this makes nvcc's choices. It makes them in two rounds,
// one before PTX and one in ptxas, and neither looks beyond a basic block.
//
//===----------------------------------------------------------------------===//

#include "cudaclang/Transforms/Numerics/Contract.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace cudaclang;

namespace {

/// One operand of a sum, with the sign that it is added with.
struct Term {
  Value *Magnitude;
  bool Negated;

  Term(Value *V, bool Negated) : Magnitude(V), Negated(Negated) {
    if (match(V, m_FNeg(m_Value(Magnitude))))
      this->Negated = !Negated;
  }

  /// The multiplication that this term is, if it may be fused into \p Sum.
  Instruction *product(const Instruction &Sum) const {
    auto *I = dyn_cast<Instruction>(Magnitude);
    bool Fusible = I && I->getOpcode() == Instruction::FMul &&
                   I->hasAllowContract() && I->getParent() == Sum.getParent();
    return Fusible ? I : nullptr;
  }
};

} // namespace

static bool isSum(const Value *V) {
  const auto *I = dyn_cast<Instruction>(V);
  return I &&
         is_contained({Instruction::FAdd, Instruction::FSub}, I->getOpcode()) &&
         I->hasAllowContract();
}

static Term termOf(Instruction &Sum, unsigned Index) {
  return Term(Sum.getOperand(Index),
              Index == 1 && Sum.getOpcode() == Instruction::FSub);
}

/// Replaces \p Sum with a multiply-add whose product is its term \p Index.
static void fuse(Instruction &Sum, unsigned Index) {
  IRBuilder<> Builder(&Sum);
  Builder.setFastMathFlags(Sum.getFastMathFlags());
  auto WithSign = [&](Value *V, bool Negated) {
    return Negated ? Builder.CreateFNeg(V) : V;
  };
  Term Fused = termOf(Sum, Index), Addend = termOf(Sum, 1 - Index);
  Instruction *Product = Fused.product(Sum);
  Value *A = WithSign(Product->getOperand(0), Fused.Negated);
  Value *C = WithSign(Addend.Magnitude, Addend.Negated);
  Value *Result = Builder.CreateFMA(A, Product->getOperand(1), C);
  Result->takeName(&Sum);
  Sum.replaceAllUsesWith(Result);
  SmallSetVector<Value *, 4> Leftovers(from_range, Sum.operand_values());
  Leftovers.insert(Product);
  Sum.eraseFromParent();
  for (Value *V : Leftovers)
    if (auto *I = dyn_cast<Instruction>(V);
        I && I->use_empty() && (I == Product || isa<UnaryOperator>(I)))
      I->eraseFromParent();
}

static SmallVector<Instruction *> sumsOf(BasicBlock &Block) {
  return to_vector(make_filter_range(make_pointer_range(Block), isSum));
}

/// The first round takes additions only, last to first, and fuses the first
/// product that has a few uses, all of them additions.
static void fuseAdditions(BasicBlock &Block) {
  constexpr unsigned MaxUses = 4;
  auto IsAddition = [&](const User *U) {
    const auto &I = *cast<Instruction>(U);
    return I.getOpcode() == Instruction::FAdd && I.getParent() == &Block;
  };
  SmallVector<Instruction *> Sums = sumsOf(Block);
  for (Instruction *Sum : reverse(Sums))
    for (unsigned Index : seq(IsAddition(Sum) ? 2 : 0)) {
      Instruction *Product = termOf(*Sum, Index).product(*Sum);
      if (Product == Sum->getOperand(Index) &&
          !Product->hasNUsesOrMore(MaxUses + 1) &&
          all_of(Product->users(), IsAddition)) {
        fuse(*Sum, Index);
        break;
      }
    }
}

/// To ptxas, an approximate quotient is a product with a reciprocal.
static void exposeQuotients(BasicBlock &Block) {
  if (!Block.getParent()
           ->getDenormalMode(APFloat::IEEEsingle())
           .outputsAreZero())
    return;
  for (Instruction &I : make_early_inc_range(Block)) {
    Value *A, *B;
    bool Approximate = match(&I, m_Intrinsic<Intrinsic::nvvm_div_approx_ftz_f>(
                                     m_Value(A), m_Value(B))) ||
                       (match(&I, m_FDiv(m_Value(A), m_Value(B))) &&
                        I.hasApproxFunc() && I.getType()->isFloatTy());
    if (!Approximate || match(A, m_FPOne()) || none_of(I.users(), isSum))
      continue;
    IRBuilder<> Builder(&I);
    FastMathFlags Flags;
    Flags.setAllowContract();
    Value *Reciprocal =
        isa<ConstantFP>(B)
            ? Builder.CreateFDiv(ConstantFP::get(I.getType(), 1), B)
            : Builder.CreateIntrinsic(Intrinsic::nvvm_rcp_approx_ftz_f, B);
    I.replaceAllUsesWith(Builder.CreateFMulFMF(A, Reciprocal, Flags));
    I.eraseFromParent();
  }
}

/// Counts the sums in its block that \p V is a term of. Zero if it has another
/// use.
static unsigned countSums(const Instruction &V) {
  unsigned Count = 0;
  for (const User *U : V.users()) {
    const auto &I = *cast<Instruction>(U);
    unsigned Here = I.getOpcode() == Instruction::FNeg && !isa<UnaryOperator>(V)
                        ? countSums(I)
                        : isSum(&I);
    if (Here == 0 || I.getParent() != V.getParent())
      return 0;
    Count += Here;
  }
  return Count;
}

/// In the second round each sum votes for its product with fewer uses, and a
/// product is fused only if it then vanishes.
static void fuseRemainder(BasicBlock &Block) {
  struct Ballot {
    unsigned Needed;
    SmallVector<std::pair<Instruction *, unsigned>, 2> Votes;

    bool beats(const Ballot &Other) const {
      return Needed != Other.Needed ? Needed < Other.Needed
                                    : Votes.size() > Other.Votes.size();
    }
  };
  MapVector<Instruction *, Ballot> Ballots;
  for (Instruction *Sum : sumsOf(Block)) {
    Instruction *Best = nullptr;
    unsigned BestIndex = 0;
    for (unsigned Index : {0, 1}) {
      Instruction *Product = termOf(*Sum, Index).product(*Sum);
      // By now a doubling is an addition.
      if (!Product || match(Product->getOperand(1), m_SpecificFP(2)))
        continue;
      auto [Entry, IsNew] = Ballots.try_emplace(Product);
      unsigned Uses = Entry->second.Needed =
          IsNew ? countSums(*Product) : Entry->second.Needed;
      if (Uses > 0 && (!Best || Ballots[Product].beats(Ballots[Best]))) {
        Best = Product;
        BestIndex = Index;
      }
    }
    if (Best)
      Ballots[Best].Votes.emplace_back(Sum, BestIndex);
  }
  for (auto &[Product, Count] : Ballots)
    if (Count.Votes.size() == Count.Needed)
      for (auto [Sum, Index] : Count.Votes)
        fuse(*Sum, Index);
}

PreservedAnalyses ContractPass::run(Function &F, FunctionAnalysisManager &) {
  bool Changed = false;
  for (BasicBlock &Block : F) {
    fuseAdditions(Block);
    exposeQuotients(Block);
    fuseRemainder(Block);
  }
  for (Instruction &I : instructions(F)) {
    if (auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && Call->getIntrinsicID() == Intrinsic::fmuladd) {
      Call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
          F.getParent(), Intrinsic::fma, Call->getType()));
      Changed = true;
    }
    // Each new multiply-add has the flag too. Reassociation, which other front
    // ends may allow, would also let two copies of a body round differently.
    if (isa<FPMathOperator>(I) &&
        (I.hasAllowContract() || I.hasAllowReassoc())) {
      I.setHasAllowContract(false);
      I.setHasAllowReassoc(false);
      Changed = true;
    }
  }

  if (!Changed)
    return PreservedAnalyses::all();
  return PreservedAnalyses::none().preserveSet<CFGAnalyses>();
}
