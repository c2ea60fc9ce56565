//===- Agreement.cpp - Whether two builds gave the same output ------------===//
//
// Benchmarks print their own timings among their results, so two outputs are
// rarely equal. A line may differ, in its numbers only, if it speaks of time or
// if it varies between the baseline's own runs. The bytes copied from the
// device are the stricter evidence.
//
//===----------------------------------------------------------------------===//

#include "cudaclang/Bench/Report.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace cudaclang::bench;

static SmallVector<StringRef> lines(const Sample &S) {
  return to_vector_of<StringRef>(split(S.Text, '\n'));
}

static std::string letters(StringRef Line) {
  std::string Letters;
  // An exponent may come and go with the number.
  copy_if(Line, std::back_inserter(Letters),
          [](char C) { return isAlpha(C) && toLower(C) != 'e'; });
  return Letters;
}

/// Which of the baseline's lines may hold other numbers in another run.
static std::vector<bool> findTimings(const Trial &Baseline) {
  static const Regex OfTime("time|elapsed|second|bandwidth|throughput|flop|"
                            "speed|/s|[^a-z][mun]?s(ec)?([^a-z]|$)",
                            Regex::IgnoreCase);
  SmallVector<StringRef> First = lines(Baseline.Samples.front());
  std::vector<bool> IsTiming;
  StringRef Previous;
  for (StringRef Line : First) {
    // A bare number belongs to the caption above it.
    IsTiming.push_back(OfTime.match(letters(Line).empty() ? Previous : Line));
    Previous = Line;
  }
  for (const Sample &S : drop_begin(Baseline.Samples))
    for (auto [Index, Pair] : enumerate(zip(First, lines(S))))
      if (std::get<0>(Pair) != std::get<1>(Pair))
        IsTiming[Index] = true;
  return IsTiming;
}

Agreement cudaclang::bench::compareOutput(const Trial &Baseline,
                                          const Trial &Other) {
  const Sample &Reference = Baseline.Samples.front();
  SmallVector<StringRef> Expected = lines(Reference);
  std::vector<bool> IsTiming = findTimings(Baseline);
  for (const Sample &S : Other.Samples) {
    SmallVector<StringRef> Actual = lines(S);
    if (Actual.size() != Expected.size())
      return Agreement::OtherText;
    for (auto [Index, Want, Got] : enumerate(Expected, Actual))
      if (IsTiming[Index] ? letters(Want) != letters(Got) : Want != Got)
        return Agreement::OtherText;
  }

  auto SameBytes = [&](const Sample &S) {
    return S.Copies == Reference.Copies;
  };
  if (Reference.Copies.empty() || !all_of(Baseline.Samples, SameBytes))
    return Agreement::SameText;
  return all_of(Other.Samples, SameBytes) ? Agreement::Identical
                                          : Agreement::OtherBits;
}
