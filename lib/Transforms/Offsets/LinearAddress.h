//===- LinearAddress.h - An address as a sum ------------------------------===//
//
// An address is Root + Constant + the sum of its *terms*, each a factor times a
// *leaf*: an integer that cannot be taken apart further.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_OFFSETS_LINEARADDRESS_H
#define CUDACLANG_LIB_TRANSFORMS_OFFSETS_LINEARADDRESS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Operator.h"
#include <map>

namespace cudaclang {

/// What has to be known of an integer.
enum class Reading : uint8_t {
  /// Only these bits of it, so it may wrap.
  Low32,
  Low64,
  /// Its exact value, because it is extended.
  Signed,
  Unsigned,
};

/// Left alone or, if there is a Right, "Left Opcode Right". The latter need not
/// be in the IR.
struct Leaf {
  llvm::Value *Left;
  llvm::Value *Right;
  unsigned Opcode;
  bool IsUnsigned;
};

/// All arithmetic is modulo 2^64.
struct Sum {
  /// Factors by the index of their leaf, in that order.
  llvm::SmallVector<std::pair<unsigned, uint64_t>, 3> Terms;
  uint64_t Constant = 0;
  /// Whether 64-bit arithmetic went into a value read as Low32.
  bool Wasteful = false;

  void add(const Sum &Other, uint64_t Factor = 1);
};

struct LinearAddress {
  llvm::Value *Root;
  /// Whether it is in shared or constant memory, and holds only modulo 2^32.
  bool IsSmall;
  Sum Offset;
};

/// Takes addresses apart, each value once.
class AddressReader {
public:
  /// Two 32-bit indices that are not negative differ by what they differ modulo
  /// 2^32, however they were computed. \p BySign uses that rule for such
  /// indices, in place of flags; the leaves that it makes cannot be emitted.
  AddressReader(const llvm::DataLayout &Layout, bool BySign)
      : Layout(Layout), BySign(BySign) {}

  bool readsBySign() const { return BySign; }

  LinearAddress read(llvm::Value *Pointer, unsigned Depth = 0);
  const Leaf &leaf(unsigned Index) const { return Leaves[Index]; }
  /// Computes the low 32 bits of a leaf.
  llvm::Value *emit(unsigned Index, llvm::IRBuilder<> &Builder) const;

  /// Additions of a constant that stayed inside a leaf because they may wrap.
  llvm::ArrayRef<llvm::Instruction *> mayWrap() const {
    return MayWrap.getArrayRef();
  }

  /// Whether any arithmetic at all stayed inside a leaf because it may wrap.
  bool wasBlocked() const { return Blocked; }

private:
  Sum read(llvm::Value *Integer, Reading How, unsigned Depth);
  std::optional<Sum> split(llvm::Instruction &I, Reading How, unsigned Depth);
  std::optional<Sum> splitCast(llvm::CastInst &Cast, Reading How,
                               unsigned Depth);
  Sum splitBitwise(llvm::BinaryOperator &Op, Reading How, unsigned Depth);
  bool isExact(llvm::Value *Arithmetic, Reading How) const;
  std::optional<Sum> splitBySign(llvm::Value *Index, unsigned Depth);
  Sum sumOf(Leaf New);

  const llvm::DataLayout &Layout;
  bool BySign;
  bool Blocked = false;
  llvm::SmallVector<Leaf> Leaves;
  std::map<decltype(Sum::Terms), unsigned> LeavesBySign;
  llvm::DenseMap<std::tuple<llvm::Value *, llvm::Value *, unsigned, unsigned>,
                 unsigned>
      LeafIndices;
  llvm::DenseMap<std::pair<llvm::Value *, Reading>, Sum> Sums;
  llvm::DenseMap<llvm::Value *, LinearAddress> Addresses;
  llvm::SetVector<llvm::Instruction *> MayWrap;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_OFFSETS_LINEARADDRESS_H
