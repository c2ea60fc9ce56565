//===- Report.cpp - From samples to speed-ups -----------------------------===//

#include "cudaclang/Bench/Report.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"
#include <cmath>
#include <set>

using namespace llvm;
using namespace cudaclang::bench;

/// Summarises one kernel of a section, or the sum of all its kernels.
static std::optional<Figure> summarize(const Trial &T, const std::string &Name,
                                       std::optional<StringRef> Kernel) {
  if (!T.Failure.empty())
    return std::nullopt;
  std::vector<Timing> Sums;
  for (const Sample &S : T.Samples) {
    auto Found = S.Sections.find(Name);
    if (Found == S.Sections.end())
      continue;
    Timing Sum;
    for (const auto &[Each, Time] : Found->second)
      if (!Kernel || Each == *Kernel)
        Sum = {Sum.Seconds + Time.Seconds, Sum.Count + Time.Count};
    if (Sum.Seconds > 0)
      Sums.push_back(Sum);
  }
  if (Sums.empty())
    return std::nullopt;

  sort(Sums, [](Timing A, Timing B) { return A.Seconds < B.Seconds; });
  Timing Low = Sums[(Sums.size() - 1) / 2], High = Sums[Sums.size() / 2];
  double Median = (Low.Seconds + High.Seconds) / 2;
  return Figure{Median, (Sums.back().Seconds - Sums.front().Seconds) / Median,
                Low.Count, std::nullopt};
}

static Figures summarize(ArrayRef<Trial> Trials, const std::string &Section,
                         std::optional<StringRef> Kernel = std::nullopt) {
  Figures All;
  for (const Trial &T : Trials)
    All.push_back(summarize(T, Section, Kernel));
  for (std::optional<Figure> &F : drop_begin(All))
    if (F && All.front())
      F->Speedup = All.front()->Median / F->Median;
  return All;
}

Report::Report(const Comparison &C, bool OfKernels) : OfKernels(OfKernels) {
  for (const Compiler &Tool : C.Compilers)
    Compilers.push_back(Tool.Name);

  for (auto [P, Trials] : zip_equal(C.Programs, C.Trials)) {
    std::map<std::string, std::set<std::string>> KernelsBySection;
    std::vector<std::optional<Agreement>> Output(Trials.size());
    const Trial &Baseline = Trials.front();
    for (auto [Index, T] : enumerate(Trials)) {
      if (!T.Failure.empty()) {
        Failures.push_back({P.Name, Compilers[Index], T.Failure});
        continue;
      }
      for (const Sample &S : T.Samples) {
        Device = S.Device;
        for (const auto &[Name, Kernels] : S.Sections)
          for (const std::string &Kernel : make_first_range(Kernels))
            KernelsBySection[Name].insert(Kernel);
      }
      if (OfKernels && Index && !T.Samples.empty() && Baseline.Failure.empty())
        Output[Index] = compareOutput(Baseline, T);
    }

    for (const auto &[Name, Kernels] : KernelsBySection) {
      Row R{P.Name, Name, summarize(Trials, Name), {}, Output};
      if (OfKernels)
        for (const std::string &Kernel : Kernels)
          R.Kernels[Kernel] = summarize(Trials, Name, Kernel);
      Rows.push_back(std::move(R));
    }
  }
}

std::optional<double>
Report::meanSpeedup(size_t Compiler, std::optional<StringRef> Section) const {
  double LogSum = 0;
  unsigned Count = 0;
  for (const Row &R : Rows) {
    const std::optional<Figure> &F = R.Total[Compiler];
    if (F && F->Speedup && (!Section || R.Section == *Section)) {
      LogSum += std::log(*F->Speedup);
      ++Count;
    }
  }
  return Count ? std::optional(std::exp(LogSum / Count)) : std::nullopt;
}

static StringRef describe(Agreement A) {
  switch (A) {
  case Agreement::Identical:
    return "identical";
  case Agreement::SameText:
    return "same text";
  case Agreement::OtherBits:
    return "other bits";
  case Agreement::OtherText:
    return "OTHER TEXT";
  }
  llvm_unreachable("unknown agreement");
}

static std::string describeTime(const Figure &F) {
  auto [Scale, Unit] = F.Median >= 1      ? std::pair(1.0, "s")
                       : F.Median >= 1e-3 ? std::pair(1e3, "ms")
                                          : std::pair(1e6, "us");
  return formatv("{0:F2} {1} ~{2:P0}", F.Median * Scale, Unit, F.Spread);
}

static std::string describeSpeedup(std::optional<double> Speedup) {
  return Speedup ? formatv("{0:F2}x", *Speedup).str() : "";
}

static void printColumns(raw_ostream &OS, ArrayRef<Words> Lines) {
  std::vector<unsigned> Widths(Lines.front().size());
  for (const Words &Line : Lines)
    for (auto [Width, Cell] : zip(Widths, Line))
      Width = std::max<unsigned>(Width, Cell.size());
  for (const Words &Line : Lines) {
    std::string Text;
    raw_string_ostream Cells(Text);
    Cells << left_justify(Line.front(), Widths.front());
    for (auto [Width, Cell] : drop_begin(zip(Widths, Line)))
      if (Width)
        Cells << "  " << right_justify(Cell, Width);
    OS << StringRef(Text).rtrim() << '\n';
  }
}

void Report::printTable(raw_ostream &OS, bool WithKernels) const {
  // Each compiler has three columns: time, speed-up and output.
  std::vector<Words> Lines;
  auto AddLine = [&](const Twine &Label, function_ref<Words(size_t)> Cells) {
    Lines.push_back({Label.str()});
    for (size_t I = 0; I < Compilers.size(); ++I)
      append_range(Lines.back(), Cells(I));
  };
  auto AddFigures = [&](const Twine &Label, const Figures &All,
                        ArrayRef<std::optional<Agreement>> Output) {
    AddLine(Label, [&](size_t I) -> Words {
      if (!All[I])
        return {"-", "", ""};
      return {describeTime(*All[I]), describeSpeedup(All[I]->Speedup),
              !Output.empty() && Output[I] ? describe(*Output[I]).str() : ""};
    });
  };
  auto AddMean = [&](const Twine &Label, std::optional<StringRef> Section) {
    if (Compilers.size() > 1)
      AddLine(Label, [&](size_t I) -> Words {
        return {"", describeSpeedup(meanSpeedup(I, Section)), ""};
      });
  };

  AddLine(OfKernels ? "kernel time" : "compile time",
          [&](size_t I) -> Words { return {Compilers[I], "", ""}; });
  constexpr size_t LongestName = 48;
  std::map<StringRef, unsigned> RowsInSection;
  for (const Row &R : Rows) {
    ++RowsInSection[R.Section];
    AddFigures(R.Program + (R.Section.empty() ? "" : " #") + R.Section, R.Total,
               R.Output);
    if (WithKernels)
      for (const auto &[Name, All] : R.Kernels)
        AddFigures("  " + StringRef(Name).take_front(LongestName), All, {});
  }
  for (auto [Section, Count] : RowsInSection)
    if (!Section.empty() && Count > 1)
      AddMean("geometric mean #" + Section, Section);
  if (OfKernels && Rows.size() > 1)
    AddMean("geometric mean", std::nullopt);
  printColumns(OS, Lines);
}

/// Names and messages come from users' files, which need not be UTF-8.
static json::Value text(StringRef Text) { return json::fixUTF8(Text); }

void Report::printJSON(raw_ostream &OS) const {
  auto ByCompiler = [&](const Figures &All,
                        ArrayRef<std::optional<Agreement>> Output) {
    json::Object Results;
    for (auto [I, F] : enumerate(All)) {
      if (!F)
        continue;
      json::Object Result{
          {"seconds", F->Median}, {"spread", F->Spread}, {"count", F->Count}};
      if (F->Speedup)
        Result["speedup"] = *F->Speedup;
      if (!Output.empty() && Output[I])
        Result["output"] = describe(*Output[I]).lower();
      Results[json::fixUTF8(Compilers[I])] = std::move(Result);
    }
    return Results;
  };

  json::Array Names, Programs, Failed;
  json::Object Means;
  for (auto [I, Name] : enumerate(Compilers)) {
    Names.push_back(text(Name));
    if (auto Mean = OfKernels ? meanSpeedup(I) : meanSpeedup(I, "wall"))
      Means[json::fixUTF8(Name)] = *Mean;
  }
  for (const Row &R : Rows) {
    json::Object Kernels;
    for (const auto &[Name, All] : R.Kernels)
      Kernels[json::fixUTF8(Name)] = ByCompiler(All, {});
    Programs.push_back(json::Object{{"name", text(R.Program)},
                                    {"section", R.Section},
                                    {"results", ByCompiler(R.Total, R.Output)},
                                    {"kernels", std::move(Kernels)}});
  }
  for (const Failure &F : Failures)
    Failed.push_back(json::Object{{"program", text(F.Program)},
                                  {"compiler", text(F.Compiler)},
                                  {"reason", text(F.Reason)}});
  OS << formatv("{0:1}\n",
                json::Value(json::Object{
                    {"measure", OfKernels ? "kernel time" : "compile time"},
                    {"device", text(Device)},
                    {"compilers", std::move(Names)},
                    {"programs", std::move(Programs)},
                    {"geometric_mean", std::move(Means)},
                    {"failures", std::move(Failed)}}));
}
