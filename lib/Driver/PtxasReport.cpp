//===- PtxasReport.cpp - What ptxas -v says -------------------------------===//
//
// ptxas info    : Function properties for _Z1kPf
//     0 bytes stack frame, 124 bytes spill stores, 124 bytes spill loads
//
//===----------------------------------------------------------------------===//

#include "PtxasReport.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace cudaclang;

std::vector<StringRef> cudaclang::spillingFunctions(StringRef Report) {
  std::vector<StringRef> Symbols;
  for (StringRef Entry :
       drop_begin(split(Report, "Function properties for "))) {
    auto [Symbol, Rest] = Entry.split('\n');
    StringRef Frame = Rest.split('\n').first;
    if (Frame.contains(" spill stores") &&
        !Frame.contains(" 0 bytes spill stores"))
      Symbols.push_back(Symbol);
  }
  return Symbols;
}

std::string cudaclang::withoutStatistics(StringRef Report) {
  std::string Kept;
  bool IsInfo = false;
  for (StringRef Line : split(Report, '\n')) {
    if (!Line.starts_with(" "))
      IsInfo = Line.starts_with("ptxas info");
    if (!IsInfo && !Line.empty())
      Kept += (Line + "\n").str();
  }
  return Kept;
}
