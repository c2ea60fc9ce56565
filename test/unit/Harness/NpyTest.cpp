//===- NpyTest.cpp - Reading and writing .npy files -----------------------===//

#include "cudaclang/Harness/Npy.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace cudaclang::harness;

static std::string file(StringRef Type, StringRef Shape, StringRef Data,
                        StringRef Order = "False") {
  std::string Header = ("{'descr': " + Type + ", 'fortran_order': " + Order +
                        ", 'shape': " + Shape + ", }\n")
                           .str();
  return std::string("\x93NUMPY\1\0", 8) + char(Header.size()) +
         char(Header.size() >> 8) + Header + Data.str();
}

static std::string problemWith(StringRef Contents) {
  return toString(parseNpy(Contents).takeError());
}

TEST(Npy, MakesColumnsRows) {
  Array Data = cantFail(parseNpy(file("'|u1'", "(2, 3)", "adbecf", "True")));
  EXPECT_EQ(Data.bytes(), "abcdef");
}

TEST(Npy, SwapsEachHalfOfAComplexNumber) {
  Array Data = cantFail(parseNpy(file("'>c8'", "(1,)", "abcdefgh")));
  EXPECT_EQ(Data.bytes(), "dcbahgfe");
}

TEST(Npy, TakesScalarsAndEmptyArrays) {
  EXPECT_EQ(cantFail(parseNpy(file("'<i2'", "()", "ab"))).count(), 1u);
  EXPECT_EQ(cantFail(parseNpy(file("'<i2'", "(0, 3L)", ""))).count(), 0u);
}

TEST(Npy, WritesWhatItReads) {
  StringRef Fields = "[('é', '<i2'), ('', '|V2'), ('b', [('c', '|u1', (2,))])]";
  Array Data = cantFail(parseNpy(file(Fields, "(2, 1)", "abcdefghijkl")));
  std::string Written;
  raw_string_ostream Stream(Written);
  writeNpy(Data, Stream);
  EXPECT_EQ((Written.size() - Data.size()) % 64, 0u);
  Array Again = cantFail(parseNpy(Written));
  EXPECT_EQ(Again.type().Fields, Fields);
  EXPECT_EQ(Again.shape(), Data.shape());
  EXPECT_EQ(Again.bytes(), "abcdefghijkl");
}

TEST(Npy, RefusesEveryTruncation) {
  std::string Whole = file("'<f4'", "(2,)", "abcdefgh");
  for (size_t Length = 0; Length != Whole.size(); ++Length)
    EXPECT_NE(problemWith(Whole.substr(0, Length)), "") << Length;
}

TEST(Npy, NamesTheDamage) {
  EXPECT_EQ(problemWith(file("'|O'", "(1,)", "")),
            "a kernel cannot use its element type '|O'");
  EXPECT_EQ(problemWith(file("'<f4'", "(-1,)", "")), "its header is damaged");
  EXPECT_EQ(problemWith(file("'<f8'", "(4294967296, 4294967296)", "")),
            "an array may hold at most 8 GiB");
  EXPECT_EQ(problemWith(file(std::string(9999, '['), "()", "")),
            "its header is damaged");
}
