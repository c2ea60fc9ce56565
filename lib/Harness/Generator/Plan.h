//===- Plan.h - What a random kernel needs of its launch ------------------===//

#ifndef CUDACLANG_LIB_HARNESS_GENERATOR_PLAN_H
#define CUDACLANG_LIB_HARNESS_GENERATOR_PLAN_H

#include "cudaclang/Harness/Generator.h"
#include "cudaclang/Harness/Random.h"
#include "llvm/ADT/StringRef.h"
#include <array>
#include <functional>

namespace cudaclang::harness::generator {

/// The run-time sizes. Threads cover X and Y; loops cover any of them.
enum Dimension { X, Y, P, Q, Dimensions };

/// The values of a kernel's scalar parameters in one launch.
struct Sizes {
  std::array<int64_t, Dimensions> Count, Pitch;
  int64_t Divisor;
  /// What the parameter `back` subtracts. An unsigned index wraps to do so.
  int64_t Back;
};

constexpr int64_t MaxBack = 3;
/// How many elements a row of a sparse matrix has.
constexpr int64_t SparseRow = 5;

struct Interval {
  int64_t Low, High;
};

/// An expression of the index type, and bounds on its value.
struct Index {
  std::string Text;
  std::function<Interval(const Sizes &)> Bounds;
};

struct NumberType {
  llvm::StringRef Spelling, NumPyName;
  /// What arithmetic on it is done in; unsigned for integers, which wrap.
  llvm::StringRef Wide;
  /// The range of its random values.
  llvm::StringRef Range;

  bool isReal() const { return NumPyName.starts_with("float"); }
};

struct ArrayPlan {
  enum Role {
    Input,
    Output,
    /// Holds any numbers below the size P.
    Gather,
    /// Holds the numbers below the size X, each once.
    Permutation,
    /// Holds where each row of a sparse matrix starts.
    RowStarts,
    /// Only added to, atomically.
    Counter
  };

  /// Its name in the launch, and the expression for it in the kernel.
  std::string Name, Pointer;
  Role Use;
  const NumberType *Type;
  /// An element is a struct of this many numbers, unless it is one.
  unsigned Width = 1;
  bool IsRestrict = false;
  /// Of each access to it.
  std::vector<Index> Indices = {};
};

/// How threads are matched to items of work.
enum class Mapping {
  /// `if (i < nx)`, or an early return.
  Guarded,
  /// The grid is just large enough, and nothing is tested.
  Exact,
  GridStride,
  /// Each thread takes a few neighbouring items.
  Chunked,
  /// A block for each Y, whose threads stride along X.
  BlockPerRow,
};

constexpr int64_t ChunkItems = 4;

struct KernelPlan {
  std::string Name, Source;
  std::vector<ArrayPlan> Arrays;
  /// The first this many arrays are members of a struct passed by value.
  unsigned Bundled = 0;
  unsigned Rank = 1;
  /// Whether threadIdx.x runs along Y.
  bool IsTransposed = false;
  /// Whether, with a rank of 2, threads also cover Q along z.
  bool HasLayers = false;
  /// The size of a block along each axis, if the source spells it as a number.
  int64_t AssumedBlock = 0;
  Mapping Threads = Mapping::Guarded;
  /// Blocks have whole warps and at most this many threads, if not zero.
  unsigned CooperatingThreads = 0;
  unsigned IndexBits = 32;
  bool IsSigned = true;
  /// The dimensions of each nest of loops, to bound the work of a launch.
  std::vector<std::vector<Dimension>> Nests;
};

/// Random choices.
class Dice : public Random {
public:
  using Random::Random;

  bool percent(unsigned Chance) { return below(100) < Chance; }
  int64_t between(int64_t Low, int64_t High) {
    return Low + below(High - Low + 1);
  }
  template <typename T> T oneOf(std::initializer_list<T> Choices) {
    return Choices.begin()[below(Choices.size())];
  }
  template <typename Range> auto &among(Range &Choices) {
    return Choices[below(std::size(Choices))];
  }
};

/// Joins its parts. Unlike a call, a braced list is evaluated in order, which
/// keeps the random choices in it the same under every compiler.
inline std::string cat(std::initializer_list<std::string> Parts) {
  std::string Text;
  for (const std::string &Part : Parts)
    Text += Part;
  return Text;
}

KernelPlan planKernel(std::string Name, Dice &Choose);
std::vector<GeneratedLaunch> planLaunches(const KernelPlan &Kernel,
                                          Dice &Choose);

} // namespace cudaclang::harness::generator

#endif // CUDACLANG_LIB_HARNESS_GENERATOR_PLAN_H
