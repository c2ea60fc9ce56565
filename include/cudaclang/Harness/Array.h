//===- Array.h - Typed memory with a shape --------------------------------===//

#ifndef CUDACLANG_HARNESS_ARRAY_H
#define CUDACLANG_HARNESS_ARRAY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>

namespace cudaclang::harness {

constexpr uint64_t MaxArrayBytes = uint64_t(8) << 30;
constexpr unsigned MaxArrayRank = 64;

struct ElementType {
  /// NumPy's letters for them.
  enum Category : char {
    Bool = 'b',
    Signed = 'i',
    Unsigned = 'u',
    Float = 'f',
    Complex = 'c',
    Record = 'V'
  };

  Category Kind = Unsigned;
  uint64_t Size = 1;
  /// NumPy's description of the fields of a Record, if it came with one.
  std::string Fields = {};

  /// Reads a name like "float32", or "bytes" for memory of no type.
  static std::optional<ElementType> fromName(llvm::StringRef Name);
  static llvm::ArrayRef<llvm::StringLiteral> names();
  std::string name() const;

  /// The type of each half of a Complex; any other type is its own.
  ElementType component() const {
    return Kind == Complex ? ElementType{Float, Size / 2} : *this;
  }

  /// Writes the number that \p Text spells, if this type can hold it.
  llvm::Error parse(llvm::StringRef Text, char *Element) const;
  /// Writes the nearest value of a Float.
  void storeFloat(double Value, char *Element) const;
  long double load(const char *Element) const;
  std::string print(const char *Element) const;

  bool operator==(const ElementType &Other) const {
    return Kind == Other.Kind && Size == Other.Size;
  }
  bool operator!=(const ElementType &Other) const { return !(*this == Other); }
};

/// Elements in row-major order, aligned as cudaMalloc aligns them and with a
/// margin on either side, so that the CPU back end can run in place.
class Array {
public:
  static constexpr uint64_t Alignment = 256;

  /// Makes an array of zeros.
  static llvm::Expected<Array> create(ElementType Type,
                                      llvm::ArrayRef<uint64_t> Shape);
  llvm::Expected<Array> clone() const;

  const ElementType &type() const { return Type; }
  llvm::ArrayRef<uint64_t> shape() const { return Shape; }
  uint64_t count() const { return Size / Type.Size; }
  uint64_t size() const { return Size; }
  char *data() { return Data; }
  const char *data() const { return Data; }
  llvm::StringRef bytes() const { return {Data, Size}; }

private:
  Array() = default;

  ElementType Type;
  llvm::SmallVector<uint64_t, 4> Shape;
  uint64_t Size = 0;
  std::unique_ptr<void, void (*)(void *)> Storage{nullptr, std::free};
  char *Data = nullptr;
};

/// The bytes in an array of this type and shape, if it is within the limits.
llvm::Expected<uint64_t> arraySize(const ElementType &Type,
                                   llvm::ArrayRef<uint64_t> Shape);

/// Elements agree if |actual - wanted| <= Absolute + Relative * |wanted|.
struct Tolerance {
  double Absolute = 0;
  double Relative = 0;
};

/// Describes how two arrays differ, if they do. Without \p Allowed they must
/// have the same bits. Either way, one NaN is as good as another.
std::optional<std::string> findDifference(const Array &Actual,
                                          const Array &Wanted,
                                          std::optional<Tolerance> Allowed);

} // namespace cudaclang::harness

#endif // CUDACLANG_HARNESS_ARRAY_H
