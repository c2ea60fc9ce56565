//===- PointsTo.h - What is known about one value -------------------------===//
//
// The facts that PointerOrigins computes. Each only grows, and only a bounded
// number of times, which is why the analysis takes linear time.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_ANALYSIS_ORIGINS_POINTSTO_H
#define CUDACLANG_ANALYSIS_ORIGINS_POINTSTO_H

#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Operator.h"
#include <cstdint>
#include <optional>

namespace cudaclang {

/// A set of address spaces. All but the four that a generic address can be
/// converted to count as one.
class SpaceSet {
public:
  static constexpr unsigned Named[] = {GlobalSpace, SharedSpace, ConstantSpace,
                                       LocalSpace};

  SpaceSet() = default;
  /// GenericSpace stands for every space.
  explicit SpaceSet(unsigned Space)
      : Bits(Space == GenericSpace ? 0xff
             : Space <= LocalSpace ? 1 << Space
                                   : 1) {}
  static SpaceSet all() { return SpaceSet(GenericSpace); }

  bool empty() const { return !Bits; }
  bool contains(unsigned Space) const { return Bits & SpaceSet(Space).Bits; }
  /// The one named space in the set, if there is nothing else.
  std::optional<unsigned> single() const {
    for (unsigned Space : Named)
      if (*this == SpaceSet(Space))
        return Space;
    return std::nullopt;
  }
  SpaceSet without(unsigned Space) const {
    SpaceSet Result;
    Result.Bits = Bits & ~SpaceSet(Space).Bits;
    return Result;
  }
  SpaceSet &operator|=(SpaceSet Other) {
    Bits |= Other.Bits;
    return *this;
  }
  bool operator==(SpaceSet Other) const { return Bits == Other.Bits; }
  bool operator!=(SpaceSet Other) const { return Bits != Other.Bits; }
  uint8_t key() const { return Bits; }

private:
  uint8_t Bits = 0;
};

/// The byte offsets Base + k * Stride, for every integer k or, if Upward, for
/// every k >= 0.
struct Offsets {
  int64_t Base = 0;
  int64_t Stride = 0;
  bool Upward = true;

  /// Larger bases and strides are not told apart, so no sum overflows.
  static constexpr int64_t Limit = int64_t(1) << 30;

  static Offsets any() { return {0, 1, false}; }
  static Offsets exactly(int64_t Offset) {
    return Offset < -Limit || Offset > Limit ? any() : Offsets{Offset};
  }

  /// What \p GEP may add to its pointer.
  static Offsets of(const llvm::GEPOperator &GEP,
                    const llvm::DataLayout &Layout);

  Offsets operator+(const Offsets &Other) const;
  bool operator==(const Offsets &Other) const {
    return Base == Other.Base && Stride == Other.Stride &&
           Upward == Other.Upward;
  }
  /// Grows to include \p Other. Returns whether that changed anything.
  bool join(const Offsets &Other);
  /// Whether \p Size bytes here can meet \p OtherSize bytes at \p Other.
  bool mayOverlap(int64_t Size, const Offsets &Other, int64_t OtherSize) const;
};

/// Ways for a value to be something other than an address made in this module.
enum NumberKind : uint8_t {
  /// Null, a small constant, a thread index, the result of real arithmetic.
  NoAddress = 1,
  /// Came in a kernel parameter. If it is an address, it is a global one.
  FromLaunch = 2,
  /// Came from the host or an earlier kernel in some other way. If it is an
  /// address, it is a global or a constant one.
  FromOutside = 4,
};

/// Where a value points if it is used as an address. Integers have this too:
/// they point wherever the pointers that they were computed from do.
struct PointsTo {
  struct Target {
    /// An index into the objects of the analysis.
    unsigned Object;
    Offsets At;
  };

  llvm::SmallVector<Target, 1> Targets;
  SpaceSet Spaces;
  /// May also point to any object that has escaped, or that the module never
  /// names.
  bool Elsewhere = false;
  /// NumberKind bits.
  uint8_t Number = 0;

  static PointsTo number(uint8_t Kinds) { return {{}, {}, false, Kinds}; }
  static PointsTo somewhereIn(SpaceSet Spaces) {
    return {{}, Spaces, true, NoAddress};
  }
  static PointsTo anything() {
    return {{}, SpaceSet::all(), true, NoAddress | FromOutside};
  }

  /// Whether some pointer went into this value.
  bool hasProvenance() const { return !Spaces.empty(); }
  bool mayBeNull() const { return Number & NoAddress; }
};

} // namespace cudaclang

#endif // CUDACLANG_ANALYSIS_ORIGINS_POINTSTO_H
