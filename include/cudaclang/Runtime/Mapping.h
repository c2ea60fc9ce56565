//===- Mapping.h - Which threads do a launch's work -----------------------===//
//
// The one description of a reshaped launch, shared by the pass that builds a
// variant, the launch stub that picks one, and the harness. It needs no
// library.
//
// Terms:
//   logical thread  one that the source asked for, or one iteration of a loop
//                   that was spread over threads: a point in a box of indices.
//   live box        the logical threads that can store anything.
//   core            a box within it that meets none of the kernel's edge cases.
//   tile            the neighbouring points of the core that one thread runs.
//   rim             the live points in no tile. Each gets a thread of its own,
//                   in the first blocks of the same launch.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_RUNTIME_MAPPING_H
#define CUDACLANG_RUNTIME_MAPPING_H

#include <cstdint>

namespace cudaclang::runtime {

struct Geometry {
  uint32_t Grid[3], Block[3];
};

/// The points from Begin up to End along each axis.
struct Box {
  uint32_t Begin[3], End[3];

  uint32_t size(unsigned Axis) const {
    return End[Axis] > Begin[Axis] ? End[Axis] - Begin[Axis] : 0;
  }
  uint64_t area() const { return uint64_t(size(0)) * size(1); }
};

/// What a kernel's guard finds out about one launch.
struct Verdict {
  /// Bit N is set if variant N may run.
  uint32_t Usable;
  /// Whether no two logical threads meet at a byte that one of them writes,
  /// gathers from other arrays aside.
  uint32_t Independent;
  /// The most iterations of the kernel's busiest loop.
  uint32_t Trips;
  Box Live, Core;
};

/// \p Arguments is as for cudaLaunchKernel.
using GuardFunction = void(void *const *Arguments, const Geometry *Requested,
                           Verdict *Result);

/// One way to launch a variant, and when it pays.
struct Mapping {
  /// Which of the kernel's variants runs.
  uint32_t Variant = 0;
  /// The logical threads that one thread runs along x and y. Like the sizes of
  /// blocks, they are powers of two.
  uint32_t Tile[2] = {1, 1};
  /// The threads of a block along x and y, which is also their upper limit.
  uint32_t Block[2] = {32, 1};
  /// Blocks shrink down to this many threads to reach more multiprocessors.
  uint32_t LeastBlock = 32;
  /// The largest requested block that may be launched as it is.
  uint32_t MostRequested = 0;

  enum Flag : uint32_t {
    /// The variant can run in blocks of any shape.
    Regroups = 1,
    /// A tile's points are a block's width apart along x, not adjacent.
    Spaced = 2,
    /// The block shares data, so it needs all its threads and its exact shape.
    Cooperative = 4,
    /// Every point is treated as rim.
    RimOnly = 8,
  };
  uint32_t Flags = 0;

  /// It pays for this range of live logical threads for each multiprocessor.
  uint32_t LeastLoad = 0, MostLoad = UINT32_MAX;
  /// And up to this many requested ones.
  uint32_t MostRequestedLoad = UINT32_MAX;
  uint32_t LeastTrips = 0;

  bool isTiled() const { return Tile[0] * Tile[1] > 1; }
};

/// The extra, last argument of a variant.
struct Layout {
  Geometry Requested;
  /// The tile of the first thread of the first block that is not rim, and the
  /// tiles that exist. A spaced tile goes by its first point.
  uint32_t First[3];
  Box Tiles;
  /// Blocks with a lower x index run the rim: first whole rows below and above
  /// the core, then what lies to its left and right.
  uint32_t RimBlocks, RimPoints, RimPointsInRows;
  Box Live, Core;
};

struct Launch {
  Geometry Physical;
  Layout Argument;
};

/// Whether every CUDA device accepts \p G, given enough registers.
inline bool isValid(const Geometry &G) {
  return G.Grid[0] - 1 < INT32_MAX && G.Grid[1] - 1 < UINT16_MAX &&
         G.Grid[2] - 1 < UINT16_MAX && G.Block[0] - 1 < 1024 &&
         G.Block[1] - 1 < 1024 && G.Block[2] - 1 < 64 &&
         G.Block[0] * G.Block[1] * G.Block[2] <= 1024;
}

namespace detail {

/// \p Size is a power of two; a launch has no time for real divisions.
inline uint32_t divideDown(uint32_t Count, uint32_t Size) {
  return Count >> __builtin_ctz(Size);
}

inline uint32_t divideUp(uint32_t Count, uint32_t Size) {
  return divideDown(Count + Size - 1, Size);
}

/// Shrinks \p Core to whole tiles, and says which tiles those are.
inline void cutTiles(const Mapping &M, Box &Core, Box &Tiles) {
  Tiles = Core;
  for (unsigned Axis = 0; Axis < 2; ++Axis) {
    uint32_t &Begin = Core.Begin[Axis], &End = Core.End[Axis];
    if (Axis == 0 && (M.Flags & Mapping::Spaced)) {
      uint32_t Span = M.Tile[0] * M.Block[0];
      Tiles.Begin[0] = Begin = divideUp(Begin, 32) * 32;
      uint32_t Blocks = divideDown(Core.size(0), Span);
      Tiles.End[0] = Begin + Blocks * M.Block[0];
      End = Begin + Blocks * Span;
    } else {
      Tiles.Begin[Axis] = divideUp(Begin, M.Tile[Axis]);
      Tiles.End[Axis] = divideDown(End, M.Tile[Axis]);
      Begin = Tiles.Begin[Axis] * M.Tile[Axis];
      End = Tiles.End[Axis] * M.Tile[Axis];
    }
  }
}

} // namespace detail

/// Whether the cost model expects \p M to beat the requested launch.
inline bool pays(const Mapping &M, const Verdict &Found,
                 const Geometry &Requested, uint32_t Multiprocessors) {
  double Asked = 1;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Asked *= double(Requested.Grid[Axis]) * Requested.Block[Axis];
  double Threads = Found.Independent
                       ? double(Found.Live.area()) * Found.Live.size(2)
                       : Asked;
  if (Threads < double(M.LeastLoad) * Multiprocessors ||
      Threads > double(M.MostLoad) * Multiprocessors ||
      Asked > double(M.MostRequestedLoad) * Multiprocessors ||
      Found.Trips < M.LeastTrips)
    return false;
  if (!M.isTiled() || (M.Flags & Mapping::RimOnly))
    return true;
  Box Core = Found.Core, Tiles;
  detail::cutTiles(M, Core, Tiles);
  return Core.area() >= Found.Live.area() - Found.Live.area() / 5;
}

/// Lays out a launch with \p M. Returns false if \p M may not be used for it.
inline bool layOut(const Mapping &M, const Verdict &Found,
                   const Geometry &Requested, uint32_t Multiprocessors,
                   Launch &Result) {
  using detail::divideUp;
  if (!(Found.Usable >> M.Variant & 1))
    return false;
  Layout &L = Result.Argument = {};
  Geometry &G = Result.Physical = L.Requested = Requested;
  if (!Found.Independent || !(M.Flags & Mapping::Regroups)) {
    for (uint32_t &End : L.Tiles.End)
      End = INT32_MAX;
    return G.Block[0] * G.Block[1] * G.Block[2] <= M.MostRequested;
  }

  L.Live = Found.Live;
  L.Core = M.isTiled() ? Found.Core : Found.Live;
  detail::cutTiles(M, L.Core, L.Tiles);
  if (!L.Core.area() || (M.Flags & Mapping::RimOnly)) {
    L.Tiles.End[0] = L.Tiles.Begin[0];
    L.Core = L.Live;
    L.Core.End[1] = L.Core.Begin[1];
  }
  uint64_t Rim = L.Live.area() - L.Core.area();
  if (Rim > INT32_MAX)
    return false;
  L.RimPoints = Rim;
  L.RimPointsInRows = L.Live.size(0) * (L.Live.size(1) - L.Core.size(1));

  uint32_t Threads = M.Block[0] * M.Block[1], Width = M.Block[0];
  bool FixedShape =
      L.Tiles.area() && (M.Flags & (Mapping::Spaced | Mapping::Cooperative));
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    L.First[Axis] = L.Tiles.Begin[Axis];
  if (!FixedShape) {
    double Work = double(L.Tiles.area() + Rim) * L.Live.size(2);
    while (Threads > M.LeastBlock && Work < double(Threads) * Multiprocessors)
      Threads /= 2;
    if (Width > Threads || L.Tiles.size(1) == 1)
      Width = Threads;
    while (Width > 1 && L.Tiles.size(1) > 1 && Width / 2 >= L.Tiles.size(0))
      Width /= 2;
    // Narrower blocks leave fewer threads idle at the end of a row.
    while (Width > 8 && L.Tiles.size(1) > 1 &&
           divideUp(L.Tiles.size(0), Width) * Width - L.Tiles.size(0) >
               L.Tiles.size(0) / 4)
      Width /= 2;
    // Warps that start on a multiple of their width touch fewer lines.
    L.First[0] &= -(Width < 32 ? Width : 32);
  }
  G = {{0, 1, L.Live.size(2)}, {Width, detail::divideDown(Threads, Width), 1}};
  if (L.Tiles.area())
    for (unsigned Axis = 0; Axis < 2; ++Axis)
      G.Grid[Axis] = divideUp(L.Tiles.End[Axis] - L.First[Axis], G.Block[Axis]);
  if (Rim)
    L.RimBlocks = (divideUp(L.RimPoints, Threads) - 1) / G.Grid[1] + 1;
  G.Grid[0] += L.RimBlocks;
  return isValid(G);
}

/// The first of \p Count mappings that pays and may be used, or null.
inline const Mapping *choose(const Mapping *Mappings, uint32_t Count,
                             const Verdict &Found, const Geometry &Requested,
                             uint32_t Multiprocessors, Launch &Result) {
  for (const Mapping *M = Mappings; M != Mappings + Count; ++M)
    if (pays(*M, Found, Requested, Multiprocessors) &&
        layOut(*M, Found, Requested, Multiprocessors, Result))
      return M;
  return nullptr;
}

} // namespace cudaclang::runtime

#endif // CUDACLANG_RUNTIME_MAPPING_H
