//===- PointsTo.cpp - What is known about one value -----------------------===//

#include "cudaclang/Analysis/Origins/PointsTo.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace cudaclang;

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
  int64_t Distance = llvm::mod(Other.Base - Base, Period);
  return Distance < Size || Period - Distance < OtherSize;
}
