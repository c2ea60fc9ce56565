//===- Flatten.cpp - Number a kernel's logical threads --------------------===//

#include "Flatten.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace cudaclang;

namespace {

/// A sum that has blockIdx * width and threadIdx among its terms.
struct FlatSum {
  Instruction *Sum;
  SmallVector<Value *> OtherTerms;
  /// The width as the source spelt it: zero for blockDim.
  uint64_t Width;
};

} // namespace

void cudaclang::replaceCoordinates(
    Function &F,
    function_ref<Value *(Coordinate, IRBuilderBase &)> Replacement) {
  SmallVector<std::pair<Instruction *, Coordinate>> Reads;
  for (Instruction &I : instructions(F))
    if (std::optional<Coordinate> C = matchCoordinate(&I))
      Reads.push_back({&I, *C});
  for (auto [Read, C] : Reads) {
    IRBuilder<> Builder(Read);
    if (Value *V = Replacement(C, Builder)) {
      Read->replaceAllUsesWith(V);
      Read->eraseFromParent();
    }
  }
}

static bool reads(Value *V, Coordinate C) {
  match(V, m_ZExtOrSExt(m_Value(V)));
  return matchCoordinate(V) == C;
}

/// Matches the index of the block's first thread and returns the width.
static std::optional<uint64_t> matchBlockStart(Value *V, unsigned Axis) {
  // The guard keeps the product within an int, so widening it changes nothing.
  match(V, m_ZExtOrSExt(m_Value(V)));
  Coordinate Block{Coordinate::BlockIndex, Axis},
      Size{Coordinate::BlockSize, Axis};
  Value *A, *B;
  uint64_t Constant;
  if (match(V, m_Shl(m_Value(A), m_ConstantInt(Constant))) && reads(A, Block) &&
      Constant <= 10)
    return 1 << Constant;
  if (!match(V, m_Mul(m_Value(A), m_Value(B))))
    return std::nullopt;
  if (reads(B, Block))
    std::swap(A, B);
  if (reads(A, Block) && reads(B, Size))
    return 0;
  if (reads(A, Block) && match(B, m_ConstantInt(Constant)) &&
      Constant - 1 < 1024)
    return Constant;
  return std::nullopt;
}

static std::optional<FlatSum> matchFlatSum(Instruction &I, unsigned Axis) {
  constexpr unsigned MaxTerms = 8;
  if (!I.getType()->isIntegerTy(32) && !I.getType()->isIntegerTy(64))
    return std::nullopt;
  SmallVector<Value *> Terms{&I};
  for (unsigned Next = 0; Next < Terms.size() && Terms.size() < MaxTerms;) {
    Value *A, *B;
    if (match(Terms[Next], m_AddLike(m_Value(A), m_Value(B))) && A != &I &&
        B != &I) {
      Terms[Next] = A;
      Terms.push_back(B);
    } else {
      ++Next;
    }
  }
  auto *Thread = find_if(Terms, [&](Value *V) {
    return reads(V, {Coordinate::ThreadIndex, Axis});
  });
  if (Thread == Terms.end())
    return std::nullopt;
  Terms.erase(Thread);
  auto *Start =
      find_if(Terms, [&](Value *V) { return matchBlockStart(V, Axis); });
  if (Start == Terms.end())
    return std::nullopt;
  uint64_t Width = *matchBlockStart(*Start, Axis);
  Terms.erase(Start);
  return FlatSum{&I, Terms, Width};
}

static bool readsCoordinate(Function &F, Coordinate C) {
  return any_of(instructions(F),
                [&](const Instruction &I) { return matchCoordinate(&I) == C; });
}

/// The smallest sums along \p Axis, provided that they agree on the width and
/// that nothing else depends on the thread or block index.
static SmallVector<FlatSum, 1> findFlatSums(Function &F, unsigned Axis) {
  SmallVector<FlatSum, 1> Sums;
  SmallSetVector<Instruction *, 16> Tainted;
  for (Instruction &I : instructions(F))
    if (std::optional<Coordinate> C = matchCoordinate(&I);
        C && C->Axis == Axis && C->What <= Coordinate::BlockIndex)
      Tainted.insert(&I);
  auto IsTainted = [&](Value *Term) {
    return dependsOn(Term, [&](Coordinate C) {
      return C.Axis == Axis && C.What <= Coordinate::BlockIndex;
    });
  };
  for (size_t Next = 0; Next < Tainted.size(); ++Next) {
    Instruction *I = Tainted[Next];
    if (std::optional<FlatSum> Sum = matchFlatSum(*I, Axis)) {
      if (any_of(Sum->OtherTerms, IsTainted) ||
          (!Sums.empty() && Sums[0].Width != Sum->Width))
        return {};
      Sums.push_back(*Sum);
    } else if (matchCoordinate(I) || isa<BinaryOperator, CastInst>(I)) {
      for (User *U : I->users())
        Tainted.insert(cast<Instruction>(U));
    } else {
      return {};
    }
  }
  return Sums;
}

std::optional<IndexSpace> cudaclang::flattenIndices(const Body &Kernel,
                                                    HostGuard &Guard) {
  Function &F = Kernel.function();
  IRBuilder<> &Host = Guard.Builder;
  auto SizeOf = [&](Coordinate::Kind What, unsigned Axis) {
    return Host.CreateZExt(Guard.size({What, Axis}), Host.getInt64Ty());
  };
  auto IsOne = [&](Value *Size) {
    return Host.CreateICmpEQ(Size, Host.getInt64(1));
  };

  IndexSpace Space;

  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Value *Threads = SizeOf(Coordinate::BlockSize, Axis);
    Value *Blocks = SizeOf(Coordinate::GridSize, Axis);
    SmallVector<FlatSum, 1> Sums = findFlatSums(F, Axis);
    if (Sums.empty()) {
      // Threads that differ only in what they never read would store to the
      // same addresses.
      for (auto [What, Count] : {std::pair(Coordinate::ThreadIndex, Threads),
                                 std::pair(Coordinate::BlockIndex, Blocks)}) {
        if (!readsCoordinate(F, {What, Axis})) {
          Guard.requireToRegroup(IsOne(Count));
          continue;
        }
        if (Space.NumUsed == NumAxes)
          return std::nullopt;
        Space.Natural = false;
        Guard.setExtent(Space.NumUsed, Count);
        replaceCoordinates(F, [&, What = What](Coordinate C,
                                               IRBuilderBase &Builder) {
          return C == Coordinate{What, Axis}
                     ? readCoordinate(Builder,
                                      {Coordinate::GlobalIndex, Space.NumUsed})
                     : nullptr;
        });
        ++Space.NumUsed;
      }
      continue;
    }

    if (Space.NumUsed == NumAxes)
      return std::nullopt;
    if (Sums[0].Width)
      Guard.require(Host.CreateICmpEQ(Threads, Host.getInt64(Sums[0].Width)));
    Guard.setExtent(Space.NumUsed, Host.CreateMul(Threads, Blocks));
    SmallVector<WeakTrackingVH> Dead;
    for (const FlatSum &Flat : Sums) {
      IRBuilder<> Builder(Flat.Sum);
      Value *Sum = Builder.CreateZExt(
          readCoordinate(Builder, {Coordinate::GlobalIndex, Space.NumUsed}),
          Flat.Sum->getType());
      for (Value *Term : Flat.OtherTerms)
        Sum = Builder.CreateAdd(Sum, Term);
      Flat.Sum->replaceAllUsesWith(Sum);
      Dead.push_back(Flat.Sum);
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
    if (readsCoordinate(F, {Coordinate::ThreadIndex, Axis}) ||
        readsCoordinate(F, {Coordinate::BlockIndex, Axis}))
      return std::nullopt;
    Space.Natural &= Space.NumUsed++ == Axis;
  }
  Kernel.changed();
  return Space;
}

void cudaclang::swapAxes(const Body &Kernel, HostGuard &Guard, unsigned A,
                         unsigned B) {
  replaceCoordinates(
      Kernel.function(), [&](Coordinate C, IRBuilderBase &Builder) {
        bool Swapped =
            C.What == Coordinate::GlobalIndex && (C.Axis == A || C.Axis == B);
        return Swapped ? readCoordinate(Builder, {C.What, A + B - C.Axis})
                       : nullptr;
      });
  Guard.swapExtents(A, B);
  Kernel.changed();
}
