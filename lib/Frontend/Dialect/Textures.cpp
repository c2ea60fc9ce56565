//===- Textures.cpp - Texture fetches and surface accesses ----------------===//
//
// The toolkit's tex2D and the like all call one builtin, naming the operation
// with a string such as "__itex2DLayeredLod_sparse". Its other arguments are
// the texel's element type and size, the texel's address, the object, the
// coordinates, the layer, and then what the name calls for.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::dialect;

namespace {

class Access {
public:
  Access(Builder &B, CallInst &Call);
  void fetchTexture();
  void accessSurface();

private:
  Value *next() { return Rest.consume_front(); }
  /// Adds operands to the instruction, as a vector of one, two or four.
  std::string addVector(SmallVector<Value *, 4> Elements);
  std::string addAddress(bool IsSurface);
  Value *element(unsigned I) {
    return B.CreateConstInBoundsGEP1_32(B.getIntNTy(Element.Bits), Texel, I);
  }
  /// Emits \p Make for each of \p Names that \p Selector may choose at run
  /// time. Where it is a constant the optimiser keeps one.
  void forEachChoice(Value *Selector, ArrayRef<StringRef> Names,
                     function_ref<void(StringRef)> Make);

  Builder &B;
  CallInst &Call;
  SmallVector<Value *> Arguments;
  ArrayRef<Value *> Rest;
  /// What is left of the name after the geometry.
  StringRef Name;
  ScalarType Element;
  unsigned Count;
  Value *Texel;
  unsigned Dimensions;
  bool IsCube, IsLayered;
  std::string Geometry;
  SmallVector<Type *> Results;
  SmallVector<Value *> Operands;
};

} // namespace

Access::Access(Builder &B, CallInst &Call)
    : B(B), Call(Call), Arguments(Call.args()),
      Rest(ArrayRef(Arguments).drop_front(4)), Element(*Arguments[1]),
      Count(cast<ConstantInt>(Arguments[2])->getZExtValue() * 8 / Element.Bits),
      Texel(Arguments[3]) {
  getConstantStringInfo(Arguments[0], Name);
  Name = Name.drop_until([](char C) { return isDigit(C) || isUpper(C); });
  IsCube = Name.consume_front("Cubemap");
  Dimensions = IsCube ? 3 : Name[0] - '0';
  Name = Name.drop_front(IsCube ? 0 : 2);
  IsLayered = Name.consume_front("Layered");
}

std::string Access::addVector(SmallVector<Value *, 4> Elements) {
  if (Elements.size() == 3)
    Elements.push_back(Elements[2]);
  unsigned First = Results.size() + Operands.size();
  append_range(Operands, Elements);
  return operandVector(First, Elements.size());
}

std::string Access::addAddress(bool IsSurface) {
  // A surface's faces are its layers.
  if (IsSurface && IsCube) {
    IsCube = false;
    IsLayered = true;
    Dimensions = 2;
  }
  Geometry =
      (IsLayered ? "a" : "") + (IsCube ? "cube" : utostr(Dimensions) + "d");
  std::string Object = "$" + utostr(Results.size() + Operands.size());
  Operands.push_back(next());
  SmallVector<Value *, 4> Coordinates;
  while (Coordinates.size() < Dimensions)
    Coordinates.push_back(next());
  if (IsLayered)
    Coordinates.insert(Coordinates.begin(), next());
  return "[" + Object + ", " + addVector(Coordinates) + "]";
}

void Access::forEachChoice(Value *Selector, ArrayRef<StringRef> Names,
                           function_ref<void(StringRef)> Make) {
  for (auto [Index, Choice] : enumerate(Names)) {
    B.SetInsertPoint(&Call);
    B.SetInsertPoint(SplitBlockAndInsertIfThen(
        B.CreateICmpEQ(Selector, B.getInt32(Index)), &Call, false));
    Make(Choice);
  }
  B.SetInsertPoint(&Call);
}

void Access::fetchTexture() {
  bool IsSparse = Name.consume_back("_sparse");
  Results.assign(4, Element.IsFloat ? B.getFloatTy() : B.getInt32Ty());
  if (IsSparse)
    Results.push_back(B.getInt32Ty());
  std::string Sources = addAddress(/*IsSurface=*/false);

  StringRef Mode;
  if (Name == "Lod") {
    Mode = ".level";
    Sources += ", $" + utostr(Results.size() + Operands.size());
    Operands.push_back(next());
  } else if (Name.starts_with("Grad")) {
    Mode = ".grad";
    for (Value *Slope : {next(), next()}) {
      SmallVector<Value *, 4> Parts;
      for (unsigned I : seq(Dimensions))
        Parts.push_back(
            Dimensions == 1
                ? Slope
                : B.CreateLoad(B.getFloatTy(), B.CreateConstInBoundsGEP1_32(
                                                   B.getFloatTy(), Slope, I)));
      Sources += ", " + addVector(Parts);
    }
  }

  auto Emit = [&](StringRef Instruction) {
    std::string Text =
        (Instruction + Mode + "." + Geometry + ".v4." +
         (Element.IsFloat    ? "f32"
          : Element.IsSigned ? "s32"
                             : "u32") +
         (Name == "fetch" ? ".s32 " : ".f32 ") + operandVector(0, 4) +
         (IsSparse ? "|p, " : ", ") + Sources + ";")
            .str();
    if (IsSparse)
      Text = "{.reg .pred p; " + Text + " selp.u32 $4, 1, 0, p;}";
    Value *Fetched = callPTX(B, Text, Results, Operands, Effects::Reads);
    for (unsigned I : seq(Count)) {
      Value *Part = B.CreateExtractValue(Fetched, I);
      B.CreateStore(Element.IsFloat
                        ? Part
                        : B.CreateTrunc(Part, B.getIntNTy(Element.Bits)),
                    element(I));
    }
    if (IsSparse)
      B.CreateStore(coerce(B, B.CreateExtractValue(Fetched, 4), B.getInt8Ty()),
                    Arguments.back());
  };
  if (Name == "gather")
    forEachChoice(next(), {"tld4.r", "tld4.g", "tld4.b", "tld4.a"}, Emit);
  else
    Emit("tex");
}

void Access::accessSurface() {
  bool Reads = Name == "read";
  Type *Stored = B.getIntNTy(Element.Bits);
  Type *Register = B.getIntNTy(std::max(Element.Bits, 16u));
  if (Reads)
    Results.assign(Count, Register);
  std::string Address = addAddress(/*IsSurface=*/true);
  SmallVector<Value *, 4> Parts;
  for (unsigned I : seq(Reads ? 0 : Count))
    Parts.push_back(coerce(B, B.CreateLoad(Stored, element(I)), Register));
  std::string Text = Reads ? operandVector(0, Count) + ", " + Address
                           : Address + ", " + addVector(Parts);

  // In the order of cudaSurfaceBoundaryMode.
  forEachChoice(next(), {"zero", "clamp", "trap"}, [&](StringRef Mode) {
    Value *Read =
        callPTX(B,
                (Reads ? "suld.b." : "sust.b.") + Geometry +
                    (Count > 1 ? ".v" + utostr(Count) : "") + ".b" +
                    utostr(Element.Bits) + "." + Mode + " " + Text + ";",
                Results, Operands, Effects::Any);
    for (unsigned I : seq(Reads ? Count : 0))
      B.CreateStore(
          coerce(B, Count > 1 ? B.CreateExtractValue(Read, I) : Read, Stored),
          element(I));
  });
}

Lowering dialect::findTexture(StringRef Name) {
  if (Name != "__cudaclang_texture")
    return {};
  return [](Builder &B, CallInst &Call) {
    StringRef Operation;
    getConstantStringInfo(Call.getArgOperand(0), Operation);
    if (Operation.starts_with("__isurf"))
      Access(B, Call).accessSurface();
    else
      Access(B, Call).fetchTexture();
    return nullptr;
  };
}
