//===- Types.cpp - C types seen as NumPy's --------------------------------===//

#include "Types.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

using Category = SignatureType::Category;

std::optional<ElementType> harness::numberType(const SignatureType &Type) {
  if (!isPowerOf2_64(Type.Size) || Type.Size > 16)
    return std::nullopt;
  switch (Type.Kind) {
  case Category::Bool:
    return ElementType{ElementType::Bool, 1};
  case Category::Signed:
    return ElementType{ElementType::Signed, Type.Size};
  case Category::Unsigned:
    return ElementType{ElementType::Unsigned, Type.Size};
  case Category::Float:
    // NumPy has no bfloat16, so it is given by its bits.
    if (StringRef(Type.Spelling).contains("bfloat"))
      return ElementType{ElementType::Unsigned, Type.Size};
    if (Type.Size >= 2 && Type.Size <= 8)
      return ElementType{ElementType::Float, Type.Size};
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

bool harness::isSignless(const SignatureType &Type) {
  return Type.Spelling == "i" + utostr(Type.Size * 8);
}

std::optional<ElementType> harness::uniformType(const SignatureType &Type) {
  if (Type.Kind == Category::Array)
    return uniformType(*Type.Element);
  if (Type.Kind != Category::Struct)
    return numberType(Type);
  std::optional<ElementType> Common;
  for (const SignatureField &Field : Type.Fields) {
    std::optional<ElementType> Next = uniformType(Field.Type);
    if (!Next || (Common && Common != Next))
      return std::nullopt;
    Common = Next;
  }
  return Common;
}

bool harness::containsPointer(const SignatureType &Type) {
  if (Type.Kind == Category::Array)
    return containsPointer(*Type.Element);
  return Type.Kind == Category::Pointer ||
         any_of(Type.Fields, [](const SignatureField &Field) {
           return containsPointer(Field.Type);
         });
}

bool harness::holds(const ElementType &Given, const SignatureType &Wanted) {
  if (Given.Kind == ElementType::Record)
    return Given.Size == 1 || Given.Size == Wanted.Size || Wanted.Size == 0 ||
           Wanted.Kind == Category::Void;
  if (Wanted.Kind == Category::Array)
    return holds(Given, *Wanted.Element);
  if (Wanted.Kind == Category::Struct && !Wanted.Fields.empty())
    return any_of(Wanted.Fields, [&](const SignatureField &Field) {
      return holds(Given, Field.Type);
    });
  if (Wanted.Kind == Category::Pointer)
    return Given == ElementType{ElementType::Unsigned, 8};

  std::optional<ElementType> Number = numberType(Wanted);
  if (!Number || Given.component() == *Number)
    return true;
  // Whether char has a sign depends on the host.
  bool EitherSign = isSignless(Wanted) || Wanted.Spelling == "char" ||
                    Wanted.Spelling == "const char";
  return EitherSign && Given.Size == Wanted.Size &&
         Given.component().Kind != ElementType::Float;
}
