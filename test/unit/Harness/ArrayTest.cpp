//===- ArrayTest.cpp - Numbers and differences ----------------------------===//

#include "cudaclang/Harness/Array.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace cudaclang::harness;

/// What \p Text becomes as a \p TypeName, or why it cannot.
static std::string convert(StringRef TypeName, StringRef Text) {
  ElementType Type = *ElementType::fromName(TypeName);
  char Element[8];
  if (Error E = Type.parse(Text, Element))
    return toString(std::move(E));
  return Type.print(Element);
}

static Array floats(ArrayRef<float> Values) {
  Array Data =
      cantFail(Array::create({ElementType::Float, 4}, uint64_t(Values.size())));
  copy(Values, reinterpret_cast<float *>(Data.data()));
  return Data;
}

TEST(ElementType, KnowsTheRangeOfIntegers) {
  EXPECT_EQ(convert("int8", "-128"), "-128");
  EXPECT_EQ(convert("int8", "128"), "128 does not fit in int8");
  EXPECT_EQ(convert("uint16", "-1"), "-1 does not fit in uint16");
  EXPECT_EQ(convert("uint64", "0xFFFFFFFFFFFFFFFF"), "18446744073709551615");
  EXPECT_EQ(convert("int32", "010"), "10");
  EXPECT_EQ(convert("int32", "1e3"), "'1e3' is not an integer");
  EXPECT_EQ(convert("bool", "2"), "2 does not fit in bool");
}

TEST(ElementType, RoundsReals) {
  EXPECT_EQ(convert("float16", "0.1"), "0.0999755859");
  EXPECT_EQ(convert("float16", "1e6"), "1e6 does not fit in float16");
  EXPECT_EQ(convert("float32", "-.inf"), "-inf");
  EXPECT_EQ(convert("float64", ""), "'' is not a number");
}

TEST(Difference, DemandsTheSameBits) {
  EXPECT_EQ(findDifference(floats({1, 0}), floats({1, -0.f}), std::nullopt),
            "element 1 is 0, not -0 (1 of 2 differ)");
  EXPECT_FALSE(findDifference(floats({0}), floats({-0.f}), Tolerance{}));
}

TEST(Difference, TreatsNaNsAlike) {
  float NaN = std::numeric_limits<float>::quiet_NaN();
  float Infinity = std::numeric_limits<float>::infinity();
  EXPECT_FALSE(findDifference(floats({NaN}), floats({-NaN}), std::nullopt));
  EXPECT_TRUE(findDifference(floats({NaN}), floats({1}), Tolerance{9, 9}));
  EXPECT_TRUE(findDifference(floats({1}), floats({Infinity}), Tolerance{9, 9}));
}
