//===- Session.cpp - Running launches and judging them --------------------===//

#include "cudaclang/Harness/Session.h"
#include "Contents.h"
#include "Failure.h"
#include "Variations.h"
#include "cudaclang/Harness/Npy.h"
#include "cudaclang/Support/Diagnostics.h"
#include "cudaclang/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <cstring>

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

char SourceFault::ID;

namespace {

/// The contents of each buffer at one moment.
using Snapshot = std::vector<Array>;

/// One launch, from its first run to its verdict.
class Trial {
public:
  Trial(Program &Code, const Launch &Description, const SessionOptions &Options,
        BoundLaunch Bound)
      : Code(Code), Description(Description), Options(Options),
        Bound(std::move(Bound)) {}

  /// Fails if the program cannot be built, which no launch can get past.
  Error build();
  Error run();
  Error addOutputs(OutputFiles &Files) const;
  void print(raw_ostream &OS) const;
  const RunReport &report() const { return Report; }

private:
  bool compares() const { return Options.Compare && Description.Comparable; }
  bool isOnCpu() const { return Code.gpuName().empty(); }

  Expected<RunReport> runBuild(Build Which, BoundLaunch &Target,
                               const Dispatch &How, unsigned TimedRuns = 0);
  /// The variant that a launch stub would pick, or else the kernel itself.
  Dispatch choice() const;
  Error runAlone();
  Error runBoth();
  Error checkExpectations() const;
  Error checkPath() const;
  Error checkEarlierRun() const;
  /// The file name and contents of each result.
  std::vector<std::pair<std::string, const Array *>> outputs() const;

  Program &Code;
  const Launch &Description;
  const SessionOptions &Options;
  BoundLaunch Bound;
  std::vector<Dispatch> Variants;
  RunReport Report;
};

} // namespace

static Expected<Snapshot> takeSnapshot(const BoundLaunch &Bound) {
  Snapshot Copies;
  for (const Buffer &Next : Bound.Buffers) {
    Expected<Array> Copy = Next.Data.clone();
    if (!Copy)
      return Copy.takeError();
    Copies.push_back(std::move(*Copy));
  }
  return Copies;
}

static void restore(BoundLaunch &Bound, const Snapshot &Copies) {
  for (auto [Next, Copy] : zip(Bound.Buffers, Copies))
    std::memcpy(Next.Data.data(), Copy.data(), Copy.size());
}

static Error blameCompiler(Error E) {
  return failure("{0}\nthe unoptimised kernel runs without a fault, so this is "
                 "a bug in cudaclang unless the kernel has a data race",
                 toString(std::move(E)));
}

Error Trial::build() {
  if (Error E = Code.executable(Build::Optimized).takeError())
    return E;
  return compares() ? Code.executable(Build::Unoptimized).takeError()
                    : Error::success();
}

/// Like "kernel 'add'", and how it was reshaped if it was.
static std::string describe(const BoundLaunch &Bound, const Dispatch &How) {
  std::string Text = "kernel '" + Bound.Kernel->Name + "'";
  if (How.isVariant())
    Text += formatv(" as {0}, grid {1}, block {2}", How.Entry,
                    toString(How.Shape.Grid), toString(How.Shape.Block));
  return Text;
}

Expected<RunReport> Trial::runBuild(Build Which, BoundLaunch &Target,
                                    const Dispatch &How, unsigned TimedRuns) {
  Expected<Executable &> Module = Code.executable(Which);
  if (!Module)
    return Module.takeError();
  bool Quiet = Which == Build::Unoptimized || (compares() && How.isVariant());
  Expected<RunReport> Result =
      Module->run(Target, How, {TimedRuns, Options.InOrder, Quiet});
  if (!Result)
    return within(describe(Bound, How), Result.takeError());
  return Result;
}

static std::set<std::string> namesOf(ArrayRef<Dispatch> Variants) {
  std::set<std::string> Names;
  for (const Dispatch &Next : Variants)
    Names.insert(Next.variantName().str());
  return Names;
}

Dispatch Trial::choice() const {
  auto Chosen = find_if(Variants, [](auto &Next) { return Next.IsChosen; });
  return Chosen == Variants.end() ? Bound.original() : *Chosen;
}

Error Trial::runAlone() {
  // The optimiser merges, moves and removes accesses, so the source's own are
  // checked first. That build may be refused for code that the other drops.
  bool ChecksSource =
      isOnCpu() && Options.Checked &&
      !errorToBool(Code.executable(Build::Unoptimized).takeError());
  if (ChecksSource) {
    Expected<Snapshot> Inputs = takeSnapshot(Bound);
    if (!Inputs)
      return Inputs.takeError();
    if (Error E =
            runBuild(Build::Unoptimized, Bound, Bound.original()).takeError())
      return E;
    restore(Bound, *Inputs);
  }
  if (Error E = runBuild(Build::Optimized, Bound, choice(), Options.TimedRuns)
                    .moveInto(Report))
    return ChecksSource ? blameCompiler(std::move(E)) : std::move(E);
  if (choice().isVariant())
    Report.Variants = namesOf(choice());
  return Error::success();
}

Error Trial::runBoth() {
  Expected<Snapshot> Inputs = takeSnapshot(Bound);
  if (!Inputs)
    return Inputs.takeError();
  Expected<RunReport> Plain =
      runBuild(Build::Unoptimized, Bound, Bound.original());
  if (!Plain)
    return make_error<SourceFault>(Plain.takeError());
  Expected<Snapshot> Results = takeSnapshot(Bound);
  if (!Results)
    return Results.takeError();

  // Threads that run whole and in order settle a race alike in every build, but
  // not in another geometry.
  if (Plain->Raced && Plain->Interleaved)
    return make_error<SourceFault>(
        failure("kernel '{0}' has a data race", Bound.Kernel->Name));
  bool Regroups = any_of(Variants, [](auto &Next) { return Next.IsRegrouped; });
  if (Plain->Raced)
    Variants.clear();
  std::vector<Dispatch> Ways = Variants;
  Ways.push_back(Bound.original());
  Dispatch Timed = choice();
  for (const Dispatch &How : Ways) {
    // Every run is at the same addresses, in case the kernel stores one.
    restore(Bound, *Inputs);
    bool IsTimed = Timed.isVariant() ? How.IsChosen : !How.isVariant();
    Expected<RunReport> Run =
        runBuild(Build::Optimized, Bound, How, IsTimed ? Options.TimedRuns : 0);
    if (!Run)
      return blameCompiler(Run.takeError());
    if (Run->WritesRaced && !Plain->Raced)
      return failure(
          "{0}: two threads write one element, and only when optimised",
          describe(Bound, How));
    for (auto [Next, Wanted] : zip(Bound.Buffers, *Results))
      if (auto Difference = findDifference(Next.Data, Wanted, std::nullopt))
        return failure(
            "{0}: optimised and unoptimised code differ in '{1}': {2}",
            describe(Bound, How), Next.Name, *Difference);
    if (!IsTimed)
      Run->Gpu = Report.Gpu;
    Report = std::move(*Run);
  }
  // Judged by the optimised kernel, as the guard ignores stores that were dead.
  if (Regroups && Report.WritesRaced)
    return failure(
        "kernel '{0}': the guard regroups threads that write one element",
        Bound.Kernel->Name);
  Report.Raced = Plain->Raced;
  Report.Variants = namesOf(Variants);
  return Error::success();
}

Error Trial::checkExpectations() const {
  for (const Node &Wanted : Description.Expectations.Items) {
    const Buffer *Found = nullptr;
    for (const Buffer &Next : Bound.Buffers)
      if (Next.Name == Wanted.Key)
        Found = &Next;
    if (!Found)
      return Wanted.error("the launch uses no buffer or variable named '" +
                          Wanted.Key + "'");
    Tolerance Allowed;
    Error Problems[] = {
        Wanted.checkKeys({"file", "values", "fill", "ramp", "atol", "rtol"}),
        Wanted.read("atol", Allowed.Absolute),
        Wanted.read("rtol", Allowed.Relative)};
    if (Error E = firstOf(Problems))
      return E;
    Expected<Array> Values =
        makeArray(Wanted, Wanted.Key, Description.Directory, &Found->Data);
    if (!Values)
      return Values.takeError();
    if (auto Difference = findDifference(Found->Data, *Values, Allowed))
      return failure("kernel '{0}': '{1}' is not as expected: {2}",
                     Bound.Kernel->Name, Wanted.Key, *Difference);
  }
  return Error::success();
}

Error Trial::checkPath() const {
  if (const auto &Wanted = Description.ExpectedVariants) {
    std::set<std::string> Usable = namesOf(Variants);
    if (Usable != std::set<std::string>(Wanted->begin(), Wanted->end()))
      return failure(
          "kernel '{0}': the variants that may run are [{1}], not [{2}]",
          Bound.Kernel->Name, join(Usable, ", "), join(*Wanted, ", "));
  }
  if (!Description.ExpectedPath || !isOnCpu())
    return Error::success();
  if (Description.ExpectedPath == Path::Fast && !Report.TookFastPath &&
      (compares() || Report.Variants.empty()))
    return failure("kernel '{0}': no fast path ran: {1}", Bound.Kernel->Name,
                   Report.TookOriginalPath ? "the guard failed"
                                           : "no thread reached a guard");
  if (Description.ExpectedPath == Path::Original && Report.TookFastPath)
    return failure("kernel '{0}': the fast path ran, not the original body",
                   Bound.Kernel->Name);
  return Error::success();
}

std::vector<std::pair<std::string, const Array *>> Trial::outputs() const {
  std::vector<std::pair<std::string, const Array *>> Files;
  std::vector<bool> IsArgument(Bound.Buffers.size());
  auto Add = [&](StringRef Name, const Buffer &Source) {
    Files.emplace_back(resolvePath(Description.Name, Name) + ".npy",
                       &Source.Data);
  };
  for (const Pointer &Next : Bound.Pointers)
    if (!Next.OutputName.empty()) {
      Add(Next.OutputName, Bound.Buffers[Next.Target]);
      IsArgument[Next.Target] = true;
    }
  for (auto [Index, Next] : enumerate(Bound.Buffers))
    if (!IsArgument[Index] && !StringRef(Next.Name).contains('/'))
      Add(Next.Name, Next);
  return Files;
}

Error Trial::checkEarlierRun() const {
  if (Options.EarlierDirectory.empty())
    return Error::success();
  for (auto &[Name, Data] : outputs()) {
    std::string File = resolvePath(Options.EarlierDirectory, Name);
    Expected<Array> Earlier = readNpy(File);
    if (!Earlier)
      return Earlier.takeError();
    if (auto Difference =
            findDifference(*Data, *Earlier, Options.EarlierTolerance))
      return failure("kernel '{0}': the result differs from '{1}': {2}",
                     Bound.Kernel->Name, File, *Difference);
  }
  return Error::success();
}

Error Trial::run() {
  if (Error E = Code.variants(Bound).moveInto(Variants))
    return E;
  if (Error E = compares() ? runBoth() : runAlone())
    return E;
  Error Problems[] = {checkExpectations(), checkPath(), checkEarlierRun()};
  return firstOf(Problems);
}

Error Trial::addOutputs(OutputFiles &Files) const {
  std::string Folder = resolvePath(Options.OutputDirectory, Description.Name);
  if (std::error_code Problem = sys::fs::create_directories(Folder))
    return failure("cannot make the folder '{0}': {1}", Folder,
                   Problem.message());
  for (auto &[Name, Data] : outputs()) {
    std::string Contents;
    raw_string_ostream Stream(Contents);
    writeNpy(*Data, Stream);
    if (Error E =
            Files.add(resolvePath(Options.OutputDirectory, Name), Contents))
      return E;
  }
  return Error::success();
}

static std::string duration(double Seconds) {
  if (Seconds < 1e-3)
    return formatv("{0:F1} us", Seconds * 1e6);
  return Seconds < 1 ? formatv("{0:F2} ms", Seconds * 1e3).str()
                     : formatv("{0:F2} s", Seconds).str();
}

void Trial::print(raw_ostream &OS) const {
  OS << Report.Printed << "PASS " << Bound.Kernel->Name;
  if (!Description.Name.empty())
    OS << " [" << Description.Name << "]";
  if (isOnCpu())
    OS << " on the CPU in " << duration(Report.Seconds) << ": "
       << (Options.Checked ? "no faults" : "not checked");
  else
    OS << " on " << Code.gpuName() << ": no errors";
  if (Report.TookFastPath)
    OS << "; fast path";
  if (Report.TookOriginalPath)
    OS << "; original path";
  if (!Report.Variants.empty())
    OS << "; reshaped as " << join(Report.Variants, ", ");
  if (compares())
    OS << "; same bits as unoptimised";
  if (!Description.Expectations.Items.empty())
    OS << "; as expected";
  if (!Options.EarlierDirectory.empty())
    OS << "; matches " << Options.EarlierDirectory;
  OS << '\n';

  if (const std::optional<GpuFigures> &Gpu = Report.Gpu) {
    ArrayRef<double> Times = Gpu->Times;
    OS << formatv("  median {0}, {1} to {2} in {3} runs; {4} registers, {5} "
                  "bytes of local memory, occupancy {6:P0}\n",
                  duration(Times[Times.size() / 2]), duration(Times.front()),
                  duration(Times.back()), Times.size(), Gpu->Registers,
                  Gpu->LocalBytes, Gpu->Occupancy);
  }
  OS.flush();
}

Expected<RunReport> harness::checkLaunch(Program &Code,
                                         const Launch &Description,
                                         const SessionOptions &Options) {
  Expected<BoundLaunch> Bound = bind(Description, Code.interface());
  if (!Bound)
    return Bound.takeError();
  Trial Next(Code, Description, Options, std::move(*Bound));
  if (Error E = Next.build())
    return E;
  if (Error E = Next.run())
    return E;
  return Next.report();
}

static Error inLaunch(const Launch &Description, Error E) {
  if (Description.Name.empty())
    return E;
  return within("launch '" + Description.Name + "'", std::move(E));
}

/// Compares under each of \p Variations that the unoptimised kernel survives.
static Error compareVariations(Program &Code, const Launch &Original,
                               ArrayRef<Variation> Variations,
                               raw_ostream &OS) {
  SessionOptions Options;
  Options.Compare = Options.InOrder = true;
  for (const Variation &Change : Variations) {
    Launch Description = Original;
    Description.Name += (Original.Name.empty() ? "" : ", ") + Change.Name;
    Description.Expectations = {};
    Description.ExpectedPath.reset();
    Description.ExpectedVariants.reset();
    Expected<BoundLaunch> Bound = bind(Description, Code.interface());
    if (Error E = Bound ? Change.apply(*Bound) : Bound.takeError())
      return E;
    Trial Next(Code, Description, Options, std::move(*Bound));
    Error Result = Next.run();
    if (!Result)
      Next.print(OS);
    else if (!Result.isA<SourceFault>())
      return inLaunch(Description, std::move(Result));
    consumeError(std::move(Result));
  }
  return Error::success();
}

Error harness::runLaunches(Program &Code, ArrayRef<Launch> Launches,
                           const SessionOptions &Options, raw_ostream &OS) {
  OutputFiles Files;
  bool Failed = false;
  for (const Launch &Description : Launches) {
    Expected<BoundLaunch> Bound = bind(Description, Code.interface());
    if (!Bound) {
      Failed = reportError(inLaunch(Description, Bound.takeError()));
      continue;
    }
    std::vector<Variation> Variations = variationsOf(*Bound);
    Trial Next(Code, Description, Options, std::move(*Bound));
    if (Error E = Next.build())
      return E;
    if (Error E = Next.run()) {
      Failed = reportError(inLaunch(Description, std::move(E)));
      continue;
    }
    Next.print(OS);
    if (Options.Vary && Description.Comparable)
      Failed |=
          reportError(compareVariations(Code, Description, Variations, OS));
    if (!Options.OutputDirectory.empty() && !Failed)
      if (Error E = Next.addOutputs(Files))
        return E;
  }
  return Failed ? make_error<ReportedError>() : Files.commit();
}
