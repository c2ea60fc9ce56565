//===- Simd.cpp - __vadd4 and the other operations on packed lanes --------===//
//
// The hardware has few of them, and both LLVM and ptxas would take the lanes
// apart. These formulas work on all lanes of the word at once, keeping each
// lane's carry out of the next by handling its top bit separately.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::dialect;

namespace {

/// A word of lanes, with the operators of an unsigned int.
struct Word {
  Builder *B;
  Value *V;

  Word with(Value *Other) const { return {B, Other}; }
  Word operator&(Word O) const { return with(B->CreateAnd(V, O.V)); }
  Word operator|(Word O) const { return with(B->CreateOr(V, O.V)); }
  Word operator^(Word O) const { return with(B->CreateXor(V, O.V)); }
  Word operator+(Word O) const { return with(B->CreateAdd(V, O.V)); }
  Word operator-(Word O) const { return with(B->CreateSub(V, O.V)); }
  Word operator>>(unsigned N) const { return with(B->CreateLShr(V, N)); }
  Word operator~() const { return with(B->CreateNot(V)); }
};

/// A "flag" is a word of which only each lane's top bit matters.
class Lanes {
public:
  Lanes(Builder &B, unsigned Count)
      : B(B), Count(Count), Top(constant(Count == 4 ? 0x80808080 : 0x80008000)),
        Bottom(constant(Count == 4 ? 0x01010101 : 0x00010001)) {}

  /// \p Operation is the name between `__v` and the number of lanes.
  Word apply(StringRef Operation, Word X, Word Y);
  Word constant(uint32_t N) { return {&B, B.getInt32(N)}; }

private:
  /// Applies \p Make to halves, for which recent hardware has instructions.
  template <class Maker> Word onVectors(Word X, Word Y, Maker Make) {
    Type *Vector = FixedVectorType::get(B.getInt16Ty(), 2);
    return X.with(B.CreateBitCast(
        Make(B.CreateBitCast(X.V, Vector), B.CreateBitCast(Y.V, Vector)),
        B.getInt32Ty()));
  }

  Word ones(Word Flag) { return (Flag & Top) >> (32 / Count - 1); }
  Word mask(Word Flag) {
    return Flag.with(callIntrinsic(
        B, Intrinsic::nvvm_prmt,
        {Flag.V, B.getInt32(0), B.getInt32(Count == 4 ? 0xba98 : 0xbb99)}));
  }
  Word select(Word Flag, Word X, Word Y) { return Y ^ ((X ^ Y) & mask(Flag)); }

  Word add(Word X, Word Y) {
    if (Count == 2)
      return onVectors(X, Y,
                       [&](Value *L, Value *R) { return B.CreateAdd(L, R); });
    return ((X & ~Top) + (Y & ~Top)) ^ ((X ^ Y) & Top);
  }
  Word subtract(Word X, Word Y) {
    return ((X | Top) - (Y & ~Top)) ^ (~(X ^ Y) & Top);
  }
  Word meanDown(Word X, Word Y) { return (X & Y) + (((X ^ Y) & ~Bottom) >> 1); }
  Word meanUp(Word X, Word Y) { return (X | Y) - (((X ^ Y) & ~Bottom) >> 1); }
  Word greater(Word X, Word Y) { return meanDown(X, ~Y); }
  Word compare(StringRef Relation, Word X, Word Y);
  Word distance(Word X, Word Y, bool Summed);

  Builder &B;
  unsigned Count;
  Word Top, Bottom;
};

} // namespace

Word Lanes::compare(StringRef Relation, Word X, Word Y) {
  if (Relation == "eq" || Relation == "ne") {
    Word Differs = (((X ^ Y) & ~Top) + ~Top) | (X ^ Y);
    return Relation == "ne" ? Differs : ~Differs;
  }
  if (Relation == "lt" || Relation == "ge")
    std::swap(X, Y);
  return Relation.ends_with("t") ? greater(X, Y) : ~greater(X, Y);
}

Word Lanes::distance(Word X, Word Y, bool Summed) {
  if (Count == 4)
    return X.with(callPTX(B,
                          "vabsdiff4.u32.u32.u32" +
                              Twine(Summed ? ".add" : "") + " $0, $1, $2, $3;",
                          B.getInt32Ty(), {X.V, Y.V, B.getInt32(0)},
                          Effects::None));
  Word Each = apply("maxu", X, Y) - apply("minu", X, Y);
  return Summed ? (Each & constant(0xffff)) + (Each >> 16) : Each;
}

Word Lanes::apply(StringRef Operation, Word X, Word Y) {
  if (Operation == "add")
    return add(X, Y);
  if (Operation == "sub")
    return subtract(X, Y);
  if (Operation == "addus")
    return add(X, Y) | mask(meanDown(X, Y));
  if (Operation == "subus")
    return subtract(X, Y) & mask(greater(X, Y));
  if (Operation == "addss" || Operation == "subss") {
    bool Adds = Operation == "addss";
    Word Wrapped = Adds ? add(X, Y) : subtract(X, Y);
    Word Overflows = (Adds ? ~(X ^ Y) : X ^ Y) & (X ^ Wrapped);
    return select(Overflows, mask(X) ^ ~Top, Wrapped);
  }
  if (Operation.consume_front("neg"))
    return apply(Operation.empty() ? "sub" : "subss", Y, X);
  if (Operation == "abs" || Operation == "absss") {
    Word Size = apply("absdiffs", X, Y);
    return Operation == "abs" ? Size : Size - ones(Size);
  }

  // Flipping the top bits orders signed lanes as unsigned ones.
  bool IsSigned = Operation.consume_back("s");
  Operation.consume_back("u");
  Word Bias = IsSigned ? Top : constant(0);
  Word L = X ^ Bias, R = Y ^ Bias;
  if (Operation.consume_front("cmp"))
    return mask(compare(Operation, L, R));
  if (Operation.consume_front("set"))
    return ones(compare(Operation, L, R));
  if (Operation == "absdiff" || Operation == "sad")
    return distance(L, R, Operation == "sad");
  if (Operation == "hadd")
    return meanDown(X, Y);
  if (Operation == "avg") {
    // A half is rounded away from zero.
    Word Down = meanDown(L, R);
    return IsSigned ? (Down + ((X ^ Y) & ones(Down))) ^ Top : meanUp(X, Y);
  }
  bool Larger = Operation == "max";
  if (Count == 4)
    return Larger ? select(greater(L, R), X, Y) : select(greater(L, R), Y, X);
  return onVectors(X, Y, [&](Value *First, Value *Second) {
    return B.CreateBinaryIntrinsic(
        IsSigned ? (Larger ? Intrinsic::smax : Intrinsic::smin)
                 : (Larger ? Intrinsic::umax : Intrinsic::umin),
        First, Second);
  });
}

Lowering dialect::findSimd(StringRef Name) {
  if (!Name.consume_front("__v") ||
      !(Name.ends_with("2") || Name.ends_with("4")) ||
      !is_contained({"abs", "add", "avg", "cmp", "had", "max", "min", "neg",
                     "sad", "set", "sub"},
                    Name.take_front(3)))
    return {};
  return [Name](Builder &B, CallInst &Call) {
    Lanes Packed(B, Name.back() - '0');
    Word Y = Call.arg_size() == 2 ? Word{&B, Call.getArgOperand(1)}
                                  : Packed.constant(0);
    return Packed.apply(Name.drop_back(), {&B, Call.getArgOperand(0)}, Y).V;
  };
}
