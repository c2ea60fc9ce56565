//===- Signature.cpp - Kernel signatures as JSON --------------------------===//

#include "cudaclang/Frontend/Signature.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace cudaclang;

using Category = SignatureType::Category;

static StringRef categoryName(Category Kind) {
  switch (Kind) {
  case Category::Void:
    return "void";
  case Category::Bool:
    return "bool";
  case Category::Signed:
    return "signed";
  case Category::Unsigned:
    return "unsigned";
  case Category::Float:
    return "float";
  case Category::Pointer:
    return "pointer";
  case Category::Array:
    return "array";
  case Category::Struct:
    return "struct";
  case Category::Opaque:
    return "opaque";
  }
  llvm_unreachable("unknown category");
}

static void writeFields(json::OStream &JSON, StringRef Key,
                        ArrayRef<SignatureField> Fields);

static void writeType(json::OStream &JSON, const SignatureType &Type) {
  JSON.attribute("type", Type.Spelling);
  JSON.attribute("kind", categoryName(Type.Kind));
  JSON.attribute("size", Type.Size);
  JSON.attribute("alignment", Type.Alignment);
  // For a pointer, what a caller wants to know is whether it is an input.
  bool IsPointer = Type.Kind == Category::Pointer;
  JSON.attribute("const", IsPointer ? Type.Element->IsConst : Type.IsConst);
  JSON.attribute("restrict", Type.IsRestrict);
  if (Type.Kind == Category::Array)
    JSON.attribute("count", Type.Count);
  if (Type.Element)
    JSON.attributeObject("element", [&] { writeType(JSON, *Type.Element); });
  if (Type.Kind == Category::Struct)
    writeFields(JSON, "fields", Type.Fields);
}

static void writeFields(json::OStream &JSON, StringRef Key,
                        ArrayRef<SignatureField> Fields) {
  JSON.attributeArray(Key, [&] {
    for (const SignatureField &Field : Fields)
      JSON.object([&] {
        JSON.attribute("name", Field.Name);
        JSON.attribute("offset", Field.Offset);
        writeType(JSON, Field.Type);
      });
  });
}

void cudaclang::writeSignatures(ArrayRef<KernelSignature> Kernels,
                                raw_ostream &OS) {
  json::OStream JSON(OS, /*IndentSize=*/2);
  JSON.object([&] {
    JSON.attributeArray("kernels", [&] {
      for (const KernelSignature &Kernel : Kernels)
        JSON.object([&] {
          JSON.attribute("name", Kernel.Name);
          JSON.attribute("entry", Kernel.Entry);
          JSON.attribute("prototype", Kernel.Prototype);
          writeFields(JSON, "parameters", Kernel.Parameters);
        });
    });
  });
  OS << '\n';
}
