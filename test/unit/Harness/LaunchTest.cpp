//===- LaunchTest.cpp - Reading launch files ------------------------------===//

#include "cudaclang/Harness/Launch.h"
#include "cudaclang/Harness/Generator.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace cudaclang::harness;

static Expected<LaunchFile> parse(StringRef Text) {
  Expected<Node> Root = parseDocument(Text, "f");
  if (!Root)
    return Root.takeError();
  return parseLaunchFile(*Root, "folder");
}

static std::string problemWith(StringRef Text) {
  return toString(parse(Text).takeError());
}

TEST(LaunchFile, LaunchesInheritAndOverride) {
  LaunchFile File = cantFail(parse("source: k.cu\n"
                                   "flags: [-Iinc, -DN=4]\n"
                                   "grid: &size [4, 2]\n"
                                   "buffers: {a: {shape: 1}, b: {shape: 2}}\n"
                                   "launches:\n"
                                   "- {block: *size}\n"
                                   "- {grid: 9, buffers: {b: {shape: 3}}}\n"));
  EXPECT_EQ(File.Source, "folder/k.cu");
  EXPECT_EQ(join(File.Flags, " "), "-Ifolder/inc -DN=4");
  ASSERT_EQ(File.Launches.size(), 2u);
  EXPECT_EQ(File.Launches[0].Block, File.Launches[0].Grid);
  const Launch &Second = File.Launches[1];
  EXPECT_EQ(Second.Name, "2");
  EXPECT_EQ(Second.Grid, (SmallVector<uint64_t, 3>{9}));
  EXPECT_EQ(Second.Buffers.find("a")->find("shape")->Text, "1");
  EXPECT_EQ(Second.Buffers.find("b")->find("shape")->Text, "3");
}

TEST(LaunchFile, SaysWhereItIsWrong) {
  EXPECT_EQ(problemWith("grid: 1\ngrid: 2"),
            "f:2:1: the key 'grid' is given twice");
  EXPECT_EQ(problemWith("block: [1, -2]"),
            "f:1:12: 'block' takes whole numbers");
  EXPECT_EQ(problemWith("name: ../up"),
            "f:1:1: the name of a launch cannot be a path");
}

TEST(LaunchFile, HasLimits) {
  EXPECT_EQ(problemWith(std::string(100000, '[')),
            "f:1:35: values are nested more than 32 deep");
  EXPECT_EQ(problemWith(std::string(MaxDocumentBytes + 1, '#')),
            "f: a launch file may be at most 4 MiB long");

  std::string Bomb = "a0: &a0 [x, x]\n";
  for (unsigned I = 1; I != 30; ++I)
    Bomb += "a" + utostr(I) + ": &a" + utostr(I) + " [*a" + utostr(I - 1) +
            ", *a" + utostr(I - 1) + "]\n";
  EXPECT_TRUE(StringRef(problemWith(Bomb)).contains("there are more than"));
}

TEST(LaunchFile, KeepsItsPlaceInASourceFile) {
  EXPECT_EQ(extractLaunchLines("int x; // LAUNCH: no\n"), "");
  EXPECT_EQ(problemWith(extractLaunchLines("int x;\n// LAUNCH: shared: y\n")),
            "f:2:12: 'shared' takes a whole number");
}

TEST(Generator, ASeedGivesOneKernelWithValidLaunches) {
  std::string Text = printKernels(generateKernel(7));
  EXPECT_EQ(Text, printKernels(generateKernel(7)));
  EXPECT_NE(generateKernel(7).Source.substr(20),
            generateKernel(8).Source.substr(20));
  EXPECT_EQ(problemWith(extractLaunchLines(Text)), "");
}
