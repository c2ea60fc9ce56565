//===- FuzzLaunch.cpp - Any launch file binds, or is refused --------------===//

#include "cudaclang/Harness/Binding.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

using Category = SignatureType::Category;

static SignatureType type(Category Kind, uint64_t Size,
                          const SignatureType *Element = nullptr) {
  SignatureType Type;
  Type.Kind = Kind;
  Type.Size = Size;
  if (Element) {
    Type.Element = std::make_shared<SignatureType>(*Element);
    Type.Count = Size / Element->Size;
  }
  return Type;
}

/// Kernels k0, k1 and so on, with one parameter of each kind; and variables.
static Interface makeInterface() {
  SignatureType Real = type(Category::Float, 4),
                Int = type(Category::Signed, 4);
  SignatureType Pointer = type(Category::Pointer, 8, &Real);
  SignatureType List = type(Category::Array, 16, &Int);
  SignatureType Struct = type(Category::Struct, 32);
  Struct.Fields = {{"n", 0, Int}, {"p", 8, Pointer}, {"a", 16, List}};

  Interface Module;
  for (const SignatureType &Type :
       {Real, Int, Pointer, List, Struct, type(Category::Pointer, 8, &Struct),
        type(Category::Opaque, 4), type(Category::Opaque, 16)}) {
    std::string Number = utostr(Module.Kernels.size());
    Module.Kernels.push_back(
        {"k" + Number, "e" + Number, "", {{"x", 0, Type}}});
    Module.Variables.push_back({"v" + Number, "s" + Number, Type});
  }
  return Module;
}

/// Large buffers are refused as if memory had run out.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char *__asan_default_options() {
  return "allocator_may_return_null=1:max_allocation_size_mb=32";
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  static const Interface Module = makeInterface();
  Expected<Node> Root = parseDocument({Data, Size}, "fuzz");
  Expected<LaunchFile> File =
      Root ? parseLaunchFile(*Root, "") : Root.takeError();
  if (!File) {
    consumeError(File.takeError());
    return 0;
  }
  for (const Launch &Next : File->Launches) {
    Expected<BoundLaunch> Bound = bind(Next, Module);
    if (Bound)
      Bound->relocate(std::vector<uint64_t>(Bound->Buffers.size(), 4096));
    else
      consumeError(Bound.takeError());
  }
  return 0;
}
