//===- Streams.h - How one loop walks through memory ----------------------===//
//
// Terms:
//   stream  accesses that keep a constant distance from each other while they
//           advance by a fixed stride, like x[i - 1] and x[i].
//   stray   any other access, like x[col[j]] or x[min(i, n - 1)].
//
// The scope is one thread's run of the loop, so bounds that were loaded from
// memory are as good as arguments. A loop that does not synchronise cannot tell
// what other threads write meanwhile, so only its own accesses can conflict.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_FASTPATHS_STREAMS_H
#define CUDACLANG_LIB_TRANSFORMS_FASTPATHS_STREAMS_H

#include "GuardBuilder.h"
#include "Schedule.h"
#include "llvm/Support/Error.h"

namespace cudaclang {

struct Stream {
  /// In iteration c it is at Base + Start + (c + Lag) * Stride + Offset.
  struct Member {
    Access What;
    int64_t Lag = 0;
    int64_t Offset = 0;
  };
  llvm::SmallVector<Member, 2> Members;
  /// Null for a stray, which is the only member of its stream.
  llvm::Value *Base = nullptr;
  Polynomial Start, Stride;
  bool Written = false;
  /// Computed only if a check needs it.
  std::optional<Footprint> Reach;

  bool isStray() const { return !Base; }
  /// The offsets that its members cover, as a half-open range.
  std::pair<int64_t, int64_t> span() const;
};

/// One access of the loop in one of several consecutive iterations.
struct StreamPosition {
  unsigned Stream, Member, Iteration;
};

class LoopStreams {
public:
  /// Fails, with the reason in the user's terms, if the iterations of \p L
  /// cannot be overlapped. \p Limits has that loop as its scope.
  static llvm::Expected<LoopStreams> analyze(llvm::Loop &L, Bounds &Limits,
                                             llvm::BatchAAResults &AA);

  /// Negative once the latch would leave; linear in Counter.
  Polynomial Continuation;
  Symbol Counter;
  llvm::SmallVector<Stream, 0> Streams;

  /// Requires of \p Guard all that relate takes for granted.
  void emitChecks(GuardBuilder &Guard) const;
  bool checksOverlap() const { return !Compared.empty() || !Watched.empty(); }
  /// The written streams that the stray load \p Stray has to be checked
  /// against.
  llvm::SmallVector<const Stream *> watchedBy(unsigned Stray) const;
  Overlap relate(StreamPosition Store, StreamPosition Other) const;

private:
  using Pair = std::pair<unsigned, unsigned>;

  void add(const Access &One, Bounds &Limits);
  bool computeReach(Stream &S, Bounds &Limits);
  llvm::Error resolveConflicts(Bounds &Limits, llvm::BatchAAResults &AA);

  Conditions Assumed;
  /// Pairs whose footprints are compared before the loop.
  llvm::SmallVector<Pair> Compared;
  /// A written stream and a load that is checked against it each time.
  llvm::SmallVector<Pair> Watched;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_FASTPATHS_STREAMS_H
