//===- PointsTo.cpp - What is known about one value -----------------------===//

#include "cudaclang/Analysis/Origins/PointsTo.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace llvm;
using namespace cudaclang;

Offsets Offsets::of(const GEPOperator &GEP, const DataLayout &Layout) {
  SmallMapVector<Value *, APInt, 4> Variable;
  APInt Fixed(Layout.getIndexSizeInBits(GEP.getPointerAddressSpace()), 0);
  if (GEP.getType()->isVectorTy() ||
      !GEP.collectOffset(Layout, Fixed.getBitWidth(), Variable, Fixed))
    return any();
  Offsets Total = exactly(Fixed.getSExtValue());
  for (auto &[Index, Scale] : Variable) {
    if (Scale.abs().ugt(Limit))
      return any();
    // An index that wraps keeps only the factors of two.
    int64_t Stride = GEP.isInBounds() ? Scale.abs().getSExtValue()
                                      : std::gcd(Scale.getSExtValue(), Limit);
    Total =
        Total + Offsets{0, Stride, GEP.isInBounds() && GEP.hasNoUnsignedWrap()};
  }
  return Total;
}

Offsets Offsets::operator+(const Offsets &Other) const {
  Offsets Sum = exactly(Base + Other.Base);
  Sum.Stride = std::gcd(Sum.Stride, std::gcd(Stride, Other.Stride));
  Sum.Upward &= Upward && Other.Upward;
  return Sum;
}

bool Offsets::join(const Offsets &Other) {
  // Base never moves, or a pointer that steps down would never settle.
  Offsets Joined{Base,
                 std::gcd(std::gcd(Stride, Other.Stride), Base - Other.Base),
                 Upward && Other.Upward && Base <= Other.Base};
  return !(std::exchange(*this, Joined) == Joined);
}

bool Offsets::mayOverlap(int64_t Size, const Offsets &Other,
                         int64_t OtherSize) const {
  auto IsBelow = [](const Offsets &Low, int64_t Bytes, const Offsets &High) {
    return !Low.Stride && High.Upward && Low.Base + Bytes <= High.Base;
  };
  if (IsBelow(*this, Size, Other) || IsBelow(Other, OtherSize, *this))
    return false;
  int64_t Period = std::gcd(Stride, Other.Stride);
  if (!Period)
    return true;
  int64_t Distance = mod(Other.Base - Base, Period);
  return Distance < Size || Period - Distance < OtherSize;
}
