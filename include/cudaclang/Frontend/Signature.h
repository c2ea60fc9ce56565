//===- Signature.h - What a launch must know about a kernel ---------------===//

#ifndef CUDACLANG_FRONTEND_SIGNATURE_H
#define CUDACLANG_FRONTEND_SIGNATURE_H

#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace cudaclang {

struct SignatureField;

/// The type of a parameter, of a field, or of what either points to.
struct SignatureType {
  enum class Category {
    Void,
    Bool,
    Signed, ///< Enumerations have the category of their underlying type.
    Unsigned,
    Float,   ///< __half and __nv_bfloat16 too; Spelling tells them apart.
    Pointer, ///< References too.
    Array,
    Struct, ///< Vector types like float4, classes and lambdas too.
    Opaque  ///< Unions, functions, member pointers and incomplete types.
  };

  Category Kind = Category::Opaque;
  /// With typedefs resolved and without restrict, like "const float *".
  std::string Spelling;
  uint64_t Size = 0;
  uint64_t Alignment = 1;
  /// Of this type itself: for `const float *`, it is Element that is const.
  bool IsConst = false;
  bool IsRestrict = false;
  /// What a Pointer points to, or an Array holds.
  std::shared_ptr<const SignatureType> Element;
  /// The length of an Array.
  uint64_t Count = 0;
  /// The members of a Struct, those of its bases first, without bit-fields.
  /// A struct that is reached again through its own pointers has none.
  std::vector<SignatureField> Fields;
};

/// A parameter, or a member of a struct.
struct SignatureField {
  /// Empty if it has none. A lambda's member is named for what it captures.
  std::string Name;
  /// In bytes, from the start of the parameter buffer or of the struct.
  uint64_t Offset = 0;
  SignatureType Type;
};

struct KernelSignature {
  /// As in the source, like "blas::scale<float>".
  std::string Name;
  /// The symbol in the module and in PTX.
  std::string Entry;
  /// Like "void scale(float *x, int n)".
  std::string Prototype;
  std::vector<SignatureField> Parameters;
};

/// Writes the JSON of --signatures.
void writeSignatures(llvm::ArrayRef<KernelSignature> Kernels,
                     llvm::raw_ostream &OS);

} // namespace cudaclang

#endif // CUDACLANG_FRONTEND_SIGNATURE_H
