//===- Launches.cpp - Sizes, grids and buffers for a kernel ---------------===//
//
// Each argument is a slice that just covers what the kernel can reach, so that
// an access one element too far is a fault.
//
//===----------------------------------------------------------------------===//

#include "Plan.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace cudaclang::harness;
using namespace cudaclang::harness::generator;

/// Bounds on the turns of any loop in a launch, and the elements of a buffer.
static constexpr int64_t MaxWork = 4000, MaxLargeWork = 50000,
                         MaxElements = 40000;

namespace {

enum class Style {
  /// Aligned buffers and round sizes: what a fast path hopes for.
  Round,
  Ragged,
  /// Enough items for whole tiles of them.
  Large,
  Misaligned,
  /// Two arguments are one pointer, or nearly.
  Same,
  /// One argument ends where another begins, or just after.
  Touching,
  /// One item of work, which cannot race, and arguments that overlap anyhow.
  Alone,
  /// Rows that overlap or run backwards, or more threads than items.
  Careless,
};

/// Where an array is, in numbers from the start of its buffer.
struct Placement {
  unsigned Buffer;
  int64_t Pointer;
  /// What the kernel can reach, from the pointer.
  int64_t Begin, End;
};

class LaunchWriter {
public:
  LaunchWriter(const KernelPlan &Kernel, Style Kind, Dice &Choose)
      : Kernel(Kernel), Kind(Kind), Choose(Choose) {}

  GeneratedLaunch write(StringRef Name);

private:
  void chooseBlock();
  void chooseSizes();
  void completeSizes();
  bool isTooLarge() const;
  void chooseGrid();
  Placement reach(unsigned Number) const;
  bool overlapTwo();
  std::string buffers();
  std::string arguments() const;
  std::string constants();

  const KernelPlan &Kernel;
  Style Kind;
  Dice &Choose;
  Sizes Now = {};
  /// Along X, Y and the layers.
  int64_t Block[3] = {1, 1, 1}, Grid[3] = {1, 1, 1};
  std::array<int64_t, Dimensions> Padding = {};
  std::vector<Placement> Places;
};

} // namespace

void LaunchWriter::chooseBlock() {
  if (Kernel.AssumedBlock && Kind != Style::Careless) {
    std::fill_n(Block, Kernel.Rank,
                Kernel.AssumedBlock - (Kind == Style::Ragged));
  } else if (Kernel.Threads == Mapping::BlockPerRow) {
    Block[X] = Choose.oneOf({1, 7, 32, 64});
  } else if (Kernel.CooperatingThreads) {
    Block[X] = 32 * Choose.between(1, Kernel.CooperatingThreads / 32);
  } else if (Kind == Style::Alone && Kernel.Threads != Mapping::Guarded) {
    return;
  } else if (Kernel.Rank == 1) {
    Block[X] = Kind == Style::Round
                   ? Choose.oneOf({32, 64, 128, 256})
                   : Choose.oneOf({1, 7, 32, 33, 64, 96, 128, 256, 512});
  } else {
    using Shape = std::pair<int64_t, int64_t>;
    std::tie(Block[Kernel.IsTransposed], Block[!Kernel.IsTransposed]) =
        Choose.oneOf<Shape>({{16, 16},
                             {16, 16},
                             {32, 8},
                             {8, 8},
                             {8, 4},
                             {5, 3},
                             {32, 1},
                             {2, 2}});
  }
}

void LaunchWriter::completeSizes() {
  if (Kernel.Rank == 1)
    Now.Count[Y] = 1;
  if (Kernel.Threads == Mapping::Exact)
    for (Dimension Axis : {X, Y})
      Now.Count[Axis] =
          alignTo(std::max<int64_t>(Now.Count[Axis], 1), Block[Axis]);
  for (auto [Pitch, Count, Extra] : zip(Now.Pitch, Now.Count, Padding)) {
    Pitch = std::max<int64_t>(Count, 1) + Extra;
    if (Extra == 4)
      Pitch = alignTo(Pitch, 16);
    else if (Extra == -3)
      Pitch = Kernel.IsSigned ? -Count : 0;
    else if (Extra < 0)
      Pitch = std::max<int64_t>(Pitch, 0);
  }
}

bool LaunchWriter::isTooLarge() const {
  for (const std::vector<Dimension> &Nest : Kernel.Nests) {
    int64_t Work = 1;
    for (Dimension Along : Nest)
      Work *= std::max<int64_t>(Now.Count[Along], 1);
    if (Work > (Kind == Style::Large ? MaxLargeWork : MaxWork))
      return true;
  }
  return any_of(seq<unsigned>(Kernel.Arrays.size()), [&](unsigned Number) {
    return reach(Number).End - reach(Number).Begin > MaxElements;
  });
}

void LaunchWriter::chooseSizes() {
  bool IsRound =
      Kind == Style::Round || Choose.percent(Kind == Style::Large ? 50 : 20);
  for (auto [Count, Extra] : zip(Now.Count, Padding)) {
    Count = IsRound ? Choose.oneOf({16, 32, 64, 64, 128, 192, 256})
            : Choose.percent(70)
                ? Choose.between(1, 300)
                : Choose.oneOf({0, 1, 2, 3, 4, 5, 15, 17, 31, 33, 63, 65, 129});
    Extra = IsRound ? Choose.oneOf({0, 4}) : Choose.between(0, 4);
    if (Kind == Style::Careless && Choose.percent(60))
      Extra = Choose.between(-4, -1);
  }
  if (Kernel.Rank == 1 && (Kind == Style::Large || Choose.percent(20)))
    Now.Count[X] *= 8;
  Now.Divisor = Choose.oneOf({1, 2, 3, 3, 5, 7, 8, 10, 37, 64, 1000, 65537});
  Now.Back = Choose.between(0, MaxBack);
  if (Kind == Style::Alone && Kernel.Threads != Mapping::GridStride)
    Now.Count[X] = Now.Count[Y] = Choose.oneOf({1, 1, 3});

  // One dimension tends to stay long while the others shrink.
  auto Spared = Kind == Style::Large ? X : Choose.oneOf({X, P, P, Q});
  completeSizes();
  for (unsigned Tries = 0; Tries != 200 && isTooLarge(); ++Tries) {
    auto Along = Dimension(Choose.below(Dimensions));
    int64_t &Count = Now.Count[Along];
    if (Count > (Tries < 40 ? 8 : 1) && (Along != Spared || Tries >= 30))
      Count = (Count + !IsRound * Choose.below(2)) / 2;
    completeSizes();
  }
}

void LaunchWriter::chooseGrid() {
  for (unsigned Axis : seq(Kernel.Rank)) {
    int64_t Items = Kernel.AssumedBlock ? Kernel.AssumedBlock : Block[Axis];
    if (Kernel.Threads == Mapping::BlockPerRow && Axis == X)
      continue;
    if (Kernel.Threads == Mapping::Chunked && Axis == X)
      Items *= ChunkItems;
    Grid[Axis] = divideCeil(std::max<int64_t>(Now.Count[Axis], 1), Items);
    if (Kernel.Threads == Mapping::GridStride)
      Grid[Axis] = Kind == Style::Alone ? 1 : Choose.between(1, Grid[Axis] + 1);
    // Too many blocks, and too few, are launches like any other.
    else if (Kernel.Threads != Mapping::Exact && Choose.percent(15))
      Grid[Axis] = std::max<int64_t>(Grid[Axis] + Choose.oneOf({-1, 1, 2}), 1);
  }
  if (Kernel.HasLayers) {
    Block[2] = Choose.oneOf({1, 1, 2});
    Grid[2] = divideCeil(std::max<int64_t>(Now.Count[Q], 1), Block[2]);
  } else if (Kind == Style::Careless && !Kernel.CooperatingThreads &&
             Choose.percent(30)) {
    (Choose.percent(50) ? Grid : Block)[Kernel.Rank] = 2;
  }
}

Placement LaunchWriter::reach(unsigned Number) const {
  const ArrayPlan &Array = Kernel.Arrays[Number];
  Placement Place{Number, 0, 0, Array.Width};
  for (const Index &At : Array.Indices) {
    Interval Range = At.Bounds(Now);
    Place.Begin = std::min(Place.Begin, Range.Low * Array.Width);
    Place.End = std::max(Place.End, (Range.High + 1) * Array.Width);
  }
  return Place;
}

/// Moves an array into the buffer of an output, if any two may share one.
bool LaunchWriter::overlapTwo() {
  std::vector<std::pair<unsigned, unsigned>> Pairs;
  for (auto [First, Fixed] : enumerate(Kernel.Arrays))
    for (auto [Second, Moved] : enumerate(Kernel.Arrays))
      if (Fixed.Use == ArrayPlan::Output && First < Second &&
          Moved.Use <= ArrayPlan::Output && Fixed.Type == Moved.Type &&
          !Moved.Indices.empty() && !Fixed.IsRestrict && !Moved.IsRestrict)
        Pairs.emplace_back(First, Second);
  if (Pairs.empty())
    return false;

  auto [First, Second] = Choose.among(Pairs);
  const Placement &Fixed = Places[First];
  Placement &Moved = Places[Second];
  int64_t Distance = Choose.oneOf({0, 0, 0, 1, -1, 2, -4, 4});
  if (Kind == Style::Touching || (Kind == Style::Alone && Choose.percent(30))) {
    int64_t Shared = Choose.oneOf({0, 1, 1, 2});
    Distance = Choose.percent(50) ? Fixed.End - Moved.Begin - Shared
                                  : Fixed.Begin - Moved.End + Shared;
  } else if (Kind == Style::Alone && Choose.percent(60)) {
    Distance = Choose.between(Fixed.Begin - Moved.End, Fixed.End - Moved.Begin);
  }
  Moved.Buffer = Fixed.Buffer;
  Moved.Pointer = Fixed.Pointer + Distance;
  Moved.Pointer -= Moved.Pointer % Kernel.Arrays[Second].Width;
  return true;
}

std::string LaunchWriter::buffers() {
  std::vector<std::string> Entries;
  for (auto [Number, Array] : enumerate(Kernel.Arrays)) {
    int64_t Begin = 0, End = 0;
    for (const Placement &Place : Places)
      if (Place.Buffer == Number) {
        Begin = std::min(Begin, Place.Pointer + Place.Begin);
        End = std::max(End, Place.Pointer + Place.End);
      }
    if (End == 0)
      continue;
    int64_t Shift = alignTo(-Begin, 16);
    for (Placement &Place : Places)
      Place.Pointer += Place.Buffer == Number ? Shift : 0;

    // The pointer to an array of indices is at the start of its buffer.
    std::string Contents = "random: " + Array.Type->Range.str();
    if (Array.Use == ArrayPlan::Gather)
      Contents =
          formatv("random: [0, {0}]", std::max<int64_t>(Now.Count[P], 1));
    else if (Array.Use == ArrayPlan::Permutation)
      Contents = formatv("ramp: [{0}, -1]", Now.Count[X] - 1);
    else if (Array.Use != ArrayPlan::Input && Array.Use != ArrayPlan::Output)
      Contents = formatv("ramp: [0, {0}]", SparseRow);
    Entries.push_back(
        cat({Array.Name, ": {type: ", Array.Type->NumPyName.str(),
             ", shape: ", itostr(End + Shift), ", ", Contents, "}"}));
  }
  return "{" + join(Entries, ", ") + "}";
}

std::string LaunchWriter::arguments() const {
  std::vector<std::string> Values;
  for (const Placement &Place : Places) {
    const std::string &Buffer = Kernel.Arrays[Place.Buffer].Name;
    // A slice starts at its pointer, so one that reaches back cannot be given.
    Values.push_back(Place.Begin < 0
                         ? formatv("{0}+{1}", Buffer, Place.Pointer).str()
                         : formatv("'{0}[{1}:{2}]'", Buffer, Place.Pointer,
                                   Place.Pointer + Place.End)
                               .str());
  }
  if (Kernel.Bundled) {
    auto Members = Values.begin() + Kernel.Bundled;
    Values[0] = "[7, " + join(Values.begin(), Members, ", ") + "]";
    Values.erase(Values.begin() + 1, Members);
  }
  for (int64_t Size : concat<const int64_t>(Now.Count, Now.Pitch))
    Values.push_back(itostr(Size));
  Values.push_back(itostr(Now.Divisor));
  Values.push_back(
      Kernel.IsSigned
          ? itostr(-Now.Back)
          : utostr(-Now.Back & maskTrailingOnes<uint64_t>(Kernel.IndexBits)));
  Values.push_back(Kernel.Arrays[0].Type->isReal() ? "0.7" : "3");
  return "[" + join(Values, ", ") + "]";
}

/// The first launch that has constants is right about them; the rest are not.
std::string LaunchWriter::constants() {
  if (!Choose.percent(5))
    return "";
  std::vector<StringRef> Names;
  for (StringRef Name :
       {"block", "nx", "ny", "np", "nq", "ldx", "ldy", "ldp", "ldq", "d"})
    if (Choose.percent(60))
      Names.push_back(Name);
  return ", constants: [" + join(Names, ", ") + "]";
}

GeneratedLaunch LaunchWriter::write(StringRef Name) {
  chooseBlock();
  chooseSizes();
  chooseGrid();
  bool Misaligns = Kind == Style::Misaligned;
  for (auto [Number, Array] : enumerate(Kernel.Arrays)) {
    Places.push_back(reach(Number));
    if (Misaligns && Array.Use <= ArrayPlan::Output && Choose.percent(60))
      Places.back().Pointer = Choose.between(1, 3) * Array.Width;
  }

  GeneratedLaunch Result;
  Result.Overlaps =
      Kind == Style::Careless || (Kind > Style::Misaligned && overlapTwo());
  auto Triple = [&](const int64_t *Extents) {
    return formatv("[{0}, {1}, {2}]", Extents[Kernel.IsTransposed],
                   Extents[!Kernel.IsTransposed], Extents[2])
        .str();
  };
  Result.Text = cat(
      {"{name: ", Kernel.Name, "-", Name.str(), ", kernel: '", Kernel.Name,
       "::kernel', grid: ", Triple(Grid), ", block: ", Triple(Block),
       ", shared: ", utostr(Kernel.CooperatingThreads * sizeof(double)),
       ", buffers: ", buffers(), ", args: ", arguments(), constants(), "}"});
  return Result;
}

std::vector<GeneratedLaunch> generator::planLaunches(const KernelPlan &Kernel,
                                                     Dice &Choose) {
  static constexpr std::pair<Style, StringLiteral> Styles[] = {
      {Style::Round, "round"},      {Style::Ragged, "ragged"},
      {Style::Large, "large"},      {Style::Misaligned, "misaligned"},
      {Style::Same, "same"},        {Style::Touching, "touching"},
      {Style::Alone, "alone"},      {Style::Alone, "alone-too"},
      {Style::Careless, "careless"}};
  std::vector<GeneratedLaunch> Launches;
  for (auto [Kind, Name] : Styles)
    Launches.push_back(LaunchWriter(Kernel, Kind, Choose).write(Name));
  return Launches;
}
