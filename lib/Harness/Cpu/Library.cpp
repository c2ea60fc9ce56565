//===- Library.cpp - printf, and arithmetic that the host lacks -----------===//

#include "Block.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include <cfenv>
#include <chrono>
#include <cmath>
#include <cstring>

using namespace llvm;
using namespace cudaclang::harness::cpu;

namespace {

/// The arguments of vprintf, each at its natural alignment.
class PackedArguments {
public:
  explicit PackedArguments(const char *Data) : Data(Data) {}

  template <typename T> T take() {
    T Value = {};
    Offset = alignTo(Offset, sizeof(T));
    if (Data)
      std::memcpy(&Value, Data + Offset, sizeof(T));
    Offset += sizeof(T);
    ++Count;
    return Value;
  }

  unsigned Count = 0;

private:
  const char *Data;
  uint64_t Offset = 0;
};

} // namespace

/// Prints the conversion at the front of \p Rest, which follows a '%'.
static void printConversion(StringRef &Rest, PackedArguments &Arguments,
                            raw_ostream &OS) {
  std::string Specifier = "%";
  for (; !Rest.empty() && StringRef("-+ #0123456789.*").contains(Rest.front());
       Rest = Rest.drop_front())
    Specifier += Rest.front() == '*' ? itostr(Arguments.take<int>())
                                     : Rest.take_front().str();
  StringRef Length = Rest.take_front(Rest.find_first_not_of("hlzjt"));
  StringRef Letter = Rest.substr(Length.size(), 1);
  Rest = Rest.substr(Length.size() + 1);

  auto Print = [&](StringRef Size, auto Value) {
    OS << format((Specifier + Size + Letter).str().c_str(), Value);
  };
  auto IsOneOf = [&](StringRef Letters) {
    return !Letter.empty() && Letters.contains(Letter);
  };
  if (IsOneOf("diouxX") && !Length.empty() && Length.front() != 'h')
    Print("ll", Arguments.take<long long>());
  else if (IsOneOf("diouxXc"))
    Print(Letter == "c" ? "" : Length.take_front(2), Arguments.take<int>());
  else if (IsOneOf("aAeEfFgG"))
    Print("", Arguments.take<double>());
  else if (IsOneOf("sp"))
    Print("", Arguments.take<const char *>());
  else
    OS << (Letter == "%" ? "%" : (Specifier + Length + Letter).str());
}

uint32_t runtime::print(ThreadState *Self, const char *Format,
                        const char *Packed) {
  if (!Format)
    return -1;
  raw_string_ostream OS(Thread::of(Self).Owner->Printed);
  PackedArguments Arguments(Packed);
  for (StringRef Rest = Format; !Rest.empty();) {
    StringRef Text = Rest.take_front(Rest.find('%'));
    OS << Text;
    Rest = Rest.drop_front(Text.size());
    if (Rest.consume_front("%"))
      printConversion(Rest, Arguments, OS);
  }
  return Arguments.Count;
}

uint64_t runtime::nanoseconds() {
  return std::chrono::steady_clock::now().time_since_epoch() /
         std::chrono::nanoseconds(1);
}

/// Evaluates \p Operation, whose operands must be volatile so that it stays
/// between the changes of mode.
template <typename T, typename Function>
static T rounded(Rounding Mode, Function Operation) {
  static constexpr int HostModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD,
                                      FE_UPWARD};
  std::fesetround(HostModes[unsigned(Mode)]);
  volatile T Result = Operation();
  std::fesetround(FE_TONEAREST);
  return Result;
}

template <typename T>
T runtime::compute(Arithmetic Op, Rounding Mode, T First, T Second, T Third) {
  volatile T A = First, B = Second, C = Third;
  return rounded<T>(Mode, [&]() -> T {
    switch (Op) {
    case Arithmetic::Add:
      return A + B;
    case Arithmetic::Subtract:
      return A - B;
    case Arithmetic::Multiply:
      return A * B;
    case Arithmetic::Divide:
      return A / B;
    case Arithmetic::Fma:
      return std::fma(A, B, C);
    case Arithmetic::Sqrt:
      return std::sqrt(A);
    }
    llvm_unreachable("unknown operation");
  });
}

template <typename T>
T runtime::convertInteger(Rounding Mode, uint64_t Value, uint32_t IsSigned) {
  // A long double holds any 64-bit integer, so this rounds once.
  volatile long double Exact =
      IsSigned ? static_cast<long double>(int64_t(Value)) : Value;
  return rounded<T>(Mode, [&] { return T(Exact); });
}

template float runtime::compute(Arithmetic, Rounding, float, float, float);
template double runtime::compute(Arithmetic, Rounding, double, double, double);
template float runtime::convertInteger(Rounding, uint64_t, uint32_t);
template double runtime::convertInteger(Rounding, uint64_t, uint32_t);

float runtime::narrow(Rounding Mode, double Value) {
  volatile double Wide = Value;
  return rounded<float>(Mode, [&] { return float(Wide); });
}

uint32_t runtime::permuteBytes(uint32_t Low, uint32_t High,
                               uint32_t Selectors) {
  uint64_t Bytes = uint64_t(High) << 32 | Low;
  uint32_t Result = 0;
  for (unsigned I = 0; I != 4; ++I, Selectors >>= 4) {
    int8_t Byte = Bytes >> 8 * (Selectors & 7);
    // The top bit of a selector asks for copies of the byte's sign.
    Result |= uint32_t(uint8_t(Selectors & 8 ? Byte >> 7 : Byte)) << 8 * I;
  }
  return Result;
}
