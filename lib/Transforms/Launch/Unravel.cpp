//===- Unravel.cpp - Give a flat index back its rows and columns ----------===//

#include "Unravel.h"
#include "Interior.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace cudaclang;

namespace {

struct Division {
  Instruction *Result;
  Value *Divisor;
  bool IsRemainder;
};

} // namespace

static std::optional<Division> matchDivision(Instruction &I, Coordinate Index) {
  if (!isa<BinaryOperator>(I) ||
      !(I.getType()->isIntegerTy(32) || I.getType()->isIntegerTy(64)))
    return std::nullopt;
  Value *Dividend = I.getOperand(0), *Operand = I.getOperand(1);
  match(Dividend, m_ZExtOrSExt(m_Value(Dividend)));
  if (!(matchCoordinate(Dividend) == Index))
    return std::nullopt;
  if (I.isIntDivRem())
    return Division{&I, Operand, match(&I, m_IRem(m_Value(), m_Value()))};
  const APInt *Bits;
  if (I.getOpcode() == Instruction::And && match(Operand, m_LowBitMask(Bits)))
    return Division{&I, ConstantInt::get(I.getType(), *Bits + 1), true};
  if (I.getOpcode() == Instruction::LShr && match(Operand, m_APInt(Bits)) &&
      Bits->ult(31))
    return Division{
        &I, ConstantInt::get(I.getType(), 1 << Bits->getZExtValue()), false};
  return std::nullopt;
}

bool cudaclang::unravelIndex(const Body &Kernel, IndexSpace &Space,
                             HostGuard &Guard) {
  if (Space.NumUsed == NumAxes)
    return false;
  Function &F = Kernel.function();
  Coordinate Column{Coordinate::GlobalIndex, Space.NumUsed - 1};
  Coordinate Row{Coordinate::GlobalIndex, Space.NumUsed};
  Kernel.prepareLoops();
  Indices Algebra(F, Kernel.get<LoopAnalysis>(),
                  Kernel.get<DominatorTreeAnalysis>());

  // Of width and width * height, it is the smaller that makes a row.
  constexpr double NarrowestRow = 16;
  SmallVector<Division> Divisions;
  Value *Width = nullptr;
  auto SizeOf = [&](Value *V) {
    return Algebra.typicalValue(Algebra.form(V).Value);
  };
  for (Instruction &I : instructions(F))
    if (std::optional<Division> D = matchDivision(I, Column);
        D && Algebra.availability(D->Divisor) == Availability::Host) {
      Divisions.push_back(*D);
      if ((!isa<Constant>(D->Divisor) || SizeOf(D->Divisor) >= NarrowestRow) &&
          (!Width || SizeOf(D->Divisor) < SizeOf(Width)))
        Width = D->Divisor;
    }
  if (!Width)
    return false;

  IRBuilder<> &Host = Guard.Builder;
  Value *Columns = Host.CreateSExt(
      HostGuard::Reader(Guard, Algebra).read(Width), Host.getInt64Ty());
  Value *Count = trimToLive(Kernel, Guard, Column.Axis);
  Guard.setExtent(Column.Axis, Columns);
  Columns = Host.CreateBinaryIntrinsic(
      Intrinsic::smax, Host.CreateFreeze(Columns), Host.getInt64(1));
  Value *Rows = Host.CreateSDiv(Count, Columns);
  Guard.require(Host.CreateICmpEQ(Host.CreateMul(Rows, Columns), Count));
  Guard.setExtent(Row.Axis, Rows);

  SmallVector<Instruction *> Reads;
  for (Instruction &I : instructions(F))
    if (matchCoordinate(&I) == Column)
      Reads.push_back(&I);
  IRBuilder<> Builder(&F.getEntryBlock(), F.getEntryBlock().begin());
  Value *X = readCoordinate(Builder, Column), *Y = readCoordinate(Builder, Row);
  Value *Pitch =
      Builder.CreateTrunc(LaunchGuardBuilder(Builder, Algebra).read(Width),
                          X->getType(), "", true, true);

  Value *Flat = Builder.CreateAdd(Builder.CreateMul(Y, Pitch, "", true, true),
                                  X, "", true, true);
  for (const Division &D : Divisions)
    if (D.Divisor == Width)
      D.Result->replaceAllUsesWith(
          Builder.CreateZExt(D.IsRemainder ? X : Y, D.Result->getType()));
  for (Instruction *Read : Reads)
    Read->replaceAllUsesWith(Flat);

  ++Space.NumUsed;
  Space.Natural = false;
  Kernel.simplify();
  return true;
}
