//===- Interface.cpp - What a module offers to a launch -------------------===//

#include "cudaclang/Harness/Interface.h"
#include "Failure.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

using Category = SignatureType::Category;

std::string harness::sourceName(StringRef Symbol) {
  std::string Mangled = Symbol.str();
  ItaniumPartialDemangler Demangler;
  if (!Symbol.starts_with("_Z") || Demangler.partialDemangle(Mangled.c_str()) ||
      !Demangler.isFunction())
    return demangle(Mangled);
  std::unique_ptr<char, void (*)(void *)> Name(
      Demangler.getFunctionName(nullptr, nullptr), std::free);
  return Name.get();
}

/// Whether \p Name is \p Full, spaces aside.
static bool spellsSame(std::string Name, std::string Full) {
  erase(Name, ' ');
  erase(Full, ' ');
  return Name == Full;
}

Expected<const KernelSignature *> Interface::findKernel(StringRef Name) const {
  if (Kernels.empty())
    return failure("the module has no kernels");
  SmallVector<const KernelSignature *> Exact, Instances;
  for (const KernelSignature &Kernel : Kernels) {
    if (Kernel.Entry == Name)
      return &Kernel;
    if (Name.empty() || spellsSame(Name.str(), Kernel.Name))
      Exact.push_back(&Kernel);
    else if (StringRef(Kernel.Name).split('<').first == Name)
      Instances.push_back(&Kernel);
  }
  ArrayRef<const KernelSignature *> Found = Exact.empty() ? Instances : Exact;
  if (Found.size() == 1)
    return Found.front();

  std::string List;
  for (const KernelSignature &Kernel : Kernels)
    if (Found.empty() || is_contained(Found, &Kernel))
      List += "\n  " + Kernel.Name + " (entry " + Kernel.Entry + ")";
  if (Name.empty())
    return failure("name the kernel to run; the kernels are:{0}", List);
  if (Found.empty())
    return failure("no kernel is named '{0}'; the kernels are:{1}", Name, List);
  return failure("several kernels are named '{0}':{1}", Name, List);
}

/// Whether the parts of \p Type lie inside it, which binding relies on.
static bool isConsistent(const SignatureType &Type) {
  switch (Type.Kind) {
  case Category::Pointer:
    return Type.Element != nullptr;
  case Category::Array:
    return Type.Element &&
           SaturatingMultiply(Type.Count, Type.Element->Size) <= Type.Size;
  case Category::Struct:
    return all_of(Type.Fields, [&](const SignatureField &Field) {
      return SaturatingAdd(Field.Offset, Field.Type.Size) <= Type.Size;
    });
  default:
    return true;
  }
}

// llvm::json finds these by the namespace of their second parameter.
namespace cudaclang {

static bool fromJSON(const json::Value &From, SignatureField &To, json::Path P);

static bool fromJSON(const json::Value &From, SignatureType &To, json::Path P) {
  json::ObjectMapper Map(From, P);
  std::string Kind;
  if (!Map || !Map.map("type", To.Spelling) || !Map.map("kind", Kind) ||
      !Map.map("size", To.Size) || !Map.map("alignment", To.Alignment) ||
      !Map.map("restrict", To.IsRestrict) ||
      !Map.mapOptional("count", To.Count) ||
      !Map.mapOptional("fields", To.Fields))
    return false;
  To.Kind = StringSwitch<Category>(Kind)
                .Case("void", Category::Void)
                .Case("bool", Category::Bool)
                .Case("signed", Category::Signed)
                .Case("unsigned", Category::Unsigned)
                .Case("float", Category::Float)
                .Case("pointer", Category::Pointer)
                .Case("array", Category::Array)
                .Case("struct", Category::Struct)
                .Default(Category::Opaque);
  if (const json::Value *Element = From.getAsObject()->get("element")) {
    auto Type = std::make_shared<SignatureType>();
    if (!fromJSON(*Element, *Type, P.field("element")))
      return false;
    To.Element = std::move(Type);
  }
  if (isConsistent(To))
    return true;
  P.report("a type's parts do not fit in it");
  return false;
}

static bool fromJSON(const json::Value &From, SignatureField &To,
                     json::Path P) {
  json::ObjectMapper Map(From, P);
  return Map && Map.map("name", To.Name) && Map.map("offset", To.Offset) &&
         fromJSON(From, To.Type, P);
}

static bool fromJSON(const json::Value &From, KernelSignature &To,
                     json::Path P) {
  json::ObjectMapper Map(From, P);
  return Map && Map.map("name", To.Name) && Map.map("entry", To.Entry) &&
         Map.map("prototype", To.Prototype) &&
         Map.map("parameters", To.Parameters);
}

namespace harness {

static bool fromJSON(const json::Value &From, Variable &To, json::Path P) {
  json::ObjectMapper Map(From, P);
  return Map && Map.map("name", To.Name) && Map.map("symbol", To.Symbol) &&
         cudaclang::fromJSON(From, To.Type, P);
}

} // namespace harness
} // namespace cudaclang

Expected<Interface> harness::readInterface(const json::Value &Root) {
  Interface Result;
  json::Path::Root Path("signatures");
  json::ObjectMapper Map(Root, Path);
  if (!Map || !Map.map("kernels", Result.Kernels) ||
      !Map.mapOptional("variables", Result.Variables))
    return Path.getError();
  return Result;
}
