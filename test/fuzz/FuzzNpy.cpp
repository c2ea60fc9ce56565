//===- FuzzNpy.cpp - What is read from a .npy file can be written back ----===//

#include "cudaclang/Harness/Npy.h"

using namespace llvm;
using namespace cudaclang::harness;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  Expected<Array> First = parseNpy({Data, Size});
  if (!First) {
    consumeError(First.takeError());
    return 0;
  }
  std::string Written;
  raw_string_ostream Stream(Written);
  writeNpy(*First, Stream);
  Array Second = cantFail(parseNpy(Written));
  if (Second.shape() != First->shape() ||
      findDifference(Second, *First, std::nullopt))
    std::abort();
  return 0;
}
