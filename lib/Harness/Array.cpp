//===- Array.cpp - Typed memory with a shape ------------------------------===//

#include "cudaclang/Harness/Array.h"
#include "Failure.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Alignment.h"
#include <cmath>
#include <cstring>

using namespace llvm;
using namespace cudaclang::harness;

ArrayRef<StringLiteral> ElementType::names() {
  static constexpr StringLiteral Names[] = {
      "bool",   "int8",   "int16",   "int32",   "int64",   "uint8", "uint16",
      "uint32", "uint64", "float16", "float32", "float64", "bytes"};
  return Names;
}

std::optional<ElementType> ElementType::fromName(StringRef Name) {
  if (!is_contained(names(), Name))
    return std::nullopt;
  if (Name == "bool" || Name == "bytes")
    return ElementType{Name == "bool" ? Bool : Record, 1};
  unsigned Bits = 0;
  Name.drop_until(isDigit).getAsInteger(10, Bits);
  return ElementType{Category(Name.front()), Bits / 8};
}

std::string ElementType::name() const {
  std::string Bits = utostr(Size * 8);
  switch (Kind) {
  case Bool:
    return "bool";
  case Signed:
    return "int" + Bits;
  case Unsigned:
    return "uint" + Bits;
  case Float:
    return "float" + Bits;
  case Complex:
    return "complex" + Bits;
  case Record:
    return Size == 1 ? "bytes" : "records of " + utostr(Size) + " bytes";
  }
  llvm_unreachable("unknown category");
}

static const fltSemantics &semantics(uint64_t Size) {
  return Size == 2   ? APFloat::IEEEhalf()
         : Size == 4 ? APFloat::IEEEsingle()
                     : APFloat::IEEEdouble();
}

static void storeBits(const APInt &Bits, char *Element) {
  std::memcpy(Element, Bits.getRawData(), Bits.getBitWidth() / 8);
}

static Error parseFloat(StringRef Text, const ElementType &Type,
                        char *Element) {
  // strtod takes "inf" and "nan", which YAML writes with a dot.
  std::string Spelling = Text.lower();
  size_t Dot = Spelling.find('.');
  if (Dot != std::string::npos &&
      is_contained({".inf", ".nan"}, Spelling.substr(Dot)))
    Spelling.erase(Dot, 1);
  double Value;
  if (Spelling.empty() || !to_float(Spelling, Value))
    return failure("'{0}' is not a number", Text);
  Type.storeFloat(Value, Element);
  if (std::isinf(Type.load(Element)) && !StringRef(Spelling).contains("inf"))
    return failure("{0} does not fit in {1}", Text, Type.name());
  return Error::success();
}

Error ElementType::parse(StringRef Text, char *Element) const {
  if (Kind == Float)
    return parseFloat(Text, *this, Element);
  if (Kind == Bool && (Text == "true" || Text == "false")) {
    *Element = Text == "true";
    return Error::success();
  }

  StringRef Digits = Text;
  bool Negative = Digits.consume_front("-");
  if (!Negative)
    Digits.consume_front("+");
  unsigned Radix = Digits.consume_front_insensitive("0x") ? 16 : 10;
  APInt Value;
  if (Digits.size() > 64 || Digits.getAsInteger(Radix, Value))
    return failure("'{0}' is not an integer", Text);
  Value = Value.zext(512);
  if (Negative)
    Value.negate();
  if (Kind == Signed ? !Value.isSignedIntN(Size * 8)
                     : !Value.isIntN(Kind == Bool ? 1 : Size * 8))
    return failure("{0} does not fit in {1}", Text, name());
  storeBits(Value.trunc(Size * 8), Element);
  return Error::success();
}

void ElementType::storeFloat(double Value, char *Element) const {
  if (Size == sizeof(double)) {
    std::memcpy(Element, &Value, Size);
  } else if (Size == sizeof(float)) {
    float Single = Value;
    std::memcpy(Element, &Single, Size);
  } else {
    APFloat Half(Value);
    bool Inexact;
    Half.convert(semantics(Size), APFloat::rmNearestTiesToEven, &Inexact);
    storeBits(Half.bitcastToAPInt(), Element);
  }
}

long double ElementType::load(const char *Element) const {
  uint64_t Bits = 0;
  std::memcpy(&Bits, Element, Size);
  if (Kind == Signed)
    return SignExtend64(Bits, Size * 8);
  if (Kind != Float)
    return Bits;
  if (Size == sizeof(float))
    return bit_cast<float>(uint32_t(Bits));
  return APFloat(semantics(Size), APInt(Size * 8, Bits)).convertToDouble();
}

std::string ElementType::print(const char *Element) const {
  if (Kind == Record)
    return "0x" + toHex(StringRef(Element, Size).take_front(32));
  int Digits = Kind != Float ? 20 : Size == sizeof(double) ? 17 : 9;
  char Text[40];
  std::snprintf(Text, sizeof Text, "%.*Lg", Digits, load(Element));
  return Text;
}

Expected<uint64_t> cudaclang::harness::arraySize(const ElementType &Type,
                                                 ArrayRef<uint64_t> Shape) {
  if (Shape.size() > MaxArrayRank)
    return failure("an array may have at most {0} dimensions", MaxArrayRank);
  uint64_t Size = Type.Size;
  for (uint64_t Extent : Shape)
    Size = SaturatingMultiply(Size, Extent);
  if (Size > MaxArrayBytes)
    return failure("an array may hold at most {0} GiB", MaxArrayBytes >> 30);
  return Size;
}

Expected<Array> Array::create(ElementType Type, ArrayRef<uint64_t> Shape) {
  Array Result;
  if (Error E = arraySize(Type, Shape).moveInto(Result.Size))
    return E;
  Result.Type = std::move(Type);
  Result.Shape.assign(Shape.begin(), Shape.end());
  Result.Storage.reset(std::calloc(Result.Size + 3 * Alignment, 1));
  if (!Result.Storage)
    return failure("there is no memory for an array of {0} bytes", Result.Size);
  Result.Data = reinterpret_cast<char *>(
      alignAddr(Result.Storage.get(), Align(Alignment)) + Alignment);
  return Result;
}

Expected<Array> Array::clone() const {
  Expected<Array> Copy = create(Type, Shape);
  if (Copy)
    std::memcpy(Copy->Data, Data, Size);
  return Copy;
}

/// Whether two elements with different bits agree all the same.
static bool areClose(const ElementType &Type, const char *A, const char *B,
                     std::optional<Tolerance> Allowed) {
  if (Type.Kind == ElementType::Record)
    return false;
  long double Actual = Type.load(A), Wanted = Type.load(B);
  if (std::isnan(Actual) && std::isnan(Wanted))
    return true;
  return Allowed && std::isfinite(Wanted) &&
         std::abs(Actual - Wanted) <=
             Allowed->Absolute + Allowed->Relative * std::abs(Wanted);
}

std::optional<std::string>
cudaclang::harness::findDifference(const Array &Actual, const Array &Wanted,
                                   std::optional<Tolerance> Allowed) {
  if (Actual.type() != Wanted.type() || Actual.size() != Wanted.size())
    return formatv("it holds {0} of {1}, not {2} of {3}", Actual.count(),
                   Actual.type().name(), Wanted.count(), Wanted.type().name());
  if (Actual.bytes() == Wanted.bytes())
    return std::nullopt;

  ElementType Type = Actual.type().component();
  uint64_t First = 0, Count = 0;
  for (uint64_t At = 0; At < Actual.size(); At += Type.Size) {
    const char *A = Actual.data() + At, *B = Wanted.data() + At;
    if (std::memcmp(A, B, Type.Size) != 0 && !areClose(Type, A, B, Allowed) &&
        Count++ == 0)
      First = At;
  }
  if (Count == 0)
    return std::nullopt;
  return formatv("element {0} is {1}, not {2} ({3} of {4} differ)",
                 First / Actual.type().Size, Type.print(Actual.data() + First),
                 Type.print(Wanted.data() + First), Count,
                 Actual.size() / Type.Size);
}
