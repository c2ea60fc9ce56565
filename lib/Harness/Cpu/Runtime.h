//===- Runtime.h - What lowered device code sees of the model -------------===//
//
// Global, parameter and generic pointers are host addresses. Shared, constant
// and local pointers are offsets into a window, as on a GPU, so one that was
// cast to the wrong space leads somewhere else.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_HARNESS_CPU_RUNTIME_H
#define CUDACLANG_LIB_HARNESS_CPU_RUNTIME_H

#include "cudaclang/Harness/Launch.h"
#include <atomic>

namespace cudaclang::harness::cpu {

constexpr unsigned WarpSize = 32;

/// A place in device code that a message may name.
struct Site {
  /// Like "k.cu:12:5"; empty without line tables.
  std::string Location;
  /// It is not in a kernel's own file, so the call that led there matters too.
  bool IsInHeader = false;

  // The rest describes a memory access.
  enum Action : uint8_t { Load, Store, Atomic };
  Action Kind = Load;
  /// It becomes ld.global.nc.
  bool IsNonCoherent = false;
  /// The optimiser may have widened it, so only these bytes count.
  bool MayBeWidened = false;
  uint32_t UsedBegin = 0, UsedEnd = 0;
  unsigned Space = 0;
  uint64_t Alignment = 1;
};

/// Which thread made an access, and after how many barriers.
struct Visitor {
  static constexpr uint32_t Several = UINT32_MAX;
  /// One more than its place in the grid, so that zero is nobody.
  uint32_t Block, Thread, Phase;
};

/// What has been done to each byte of a buffer or variable.
struct History {
  uint64_t Base = 0;
  /// Two bits a byte: written, and read by ld.global.nc.
  std::atomic<uint64_t> *Traffic = nullptr;
  /// A word a byte: which pointers reached it, and whether it was written.
  std::atomic<uint32_t> *Users = nullptr;
  /// A reader and a writer for each element, to find races.
  std::array<Visitor, 2> *Visitors = nullptr;
  uint64_t ElementSize = 1;
};

/// The memory that one pointer may reach.
struct Extent {
  /// Like "argument 2 (c)".
  std::string Name;
  unsigned Space = 0;
  uint64_t Size = 0;
  /// Where the pointer itself points, from the start of the extent.
  int64_t PointerOffset = 0;
  /// One more than its index in the launch's pointers; zero for no argument.
  unsigned Identity = 0;
  bool IsRestrict = false;
  const History *Bytes = nullptr;
};

/// What a pointer was derived from. Compiled code carries one beside each
/// pointer; null means that only the address can tell.
struct Origin {
  /// An address, or an offset for shared memory.
  uint64_t Begin;
  const Extent *Reach;
};

/// The part of a thread that compiled code reads and writes.
struct ThreadState {
  static constexpr unsigned PassedOrigins = 16;

  Dim3 ThreadIndex, BlockSize, BlockIndex, GridSize;
  uint32_t Lane, Warp, DynamicSharedBytes;
  /// Its last turn round a loop saw just what the turn before did.
  uint32_t IsStalled;
  uint64_t SharedBase, LocalBase;
  /// By the slots of the module's layout.
  const Origin *const *Origins;
  /// The last call from a kernel's own file; known only with checks.
  const Site *Caller;
  /// Of the arguments of the call being made.
  const Origin *ArgumentOrigins[PassedOrigins];
};

/// Kept by a loop that may be waiting for another thread.
struct LoopState {
  uint64_t SumAtStart, LastTurn;
};

enum class BarrierKind : uint32_t { Sync, Arrive, Count, And, Or };

enum class WarpKind : uint32_t {
  Sync,
  ActiveMask,
  ShuffleIndex,
  ShuffleUp,
  ShuffleDown,
  ShuffleButterfly,
  All,
  Any,
  Uniform,
  Ballot,
  MatchAny,
  MatchAll,
  Add,
  Min,
  Max,
  UnsignedMin,
  UnsignedMax,
  And,
  Or,
  Xor,
};

enum class Rounding : uint32_t { Nearest, Zero, Down, Up };
enum class Arithmetic : uint32_t { Add, Subtract, Multiply, Divide, Fma, Sqrt };

/// Compiled code calls these by their addresses.
namespace runtime {

/// Checks the stack and returns the running thread.
ThreadState *enterFunction(const Site *At);
void exitThread(ThreadState *Self);
/// Stops the launch unless \p Holds.
void require(ThreadState *Self, const Site *At, uint32_t Holds,
             const char *Problem);
void failAssertion(ThreadState *Self, const Site *At, const char *Expression);
void noteGuard(ThreadState *Self, uint32_t Holds);
uint32_t print(ThreadState *Self, const char *Format, const char *Arguments);
uint64_t nanoseconds();

/// \p Threads is zero for the whole block. If \p IsAligned, all of them must be
/// at the same instruction.
uint32_t barrier(ThreadState *Self, const Site *At, BarrierKind Kind,
                 uint32_t Number, uint32_t Threads, uint32_t Predicate,
                 uint32_t IsAligned);
/// Returns the value, and the predicate in bit 32.
uint64_t warpOperation(ThreadState *Self, const Site *At, WarpKind Kind,
                       uint32_t Mask, uint64_t Value, uint32_t Source,
                       uint32_t Clamp);

/// Notes a value on which the end of a waiting loop depends.
void observe(ThreadState *Self, uint64_t Value);
/// Gives way to other threads if this turn of the loop is like the last.
void startTurn(ThreadState *Self, const Site *At, LoopState *Loop);
/// Gives way before a volatile access to shared memory, so that the lanes of a
/// warp take such steps together.
void keepInStep(ThreadState *Self, uint64_t Address);

void checkAccess(ThreadState *Self, const Site *At, uint64_t Address,
                 uint64_t Size, const Origin *From);
uint32_t spaceOfAddress(ThreadState *Self, uint64_t Address);

template <typename T> T compute(Arithmetic Op, Rounding Mode, T A, T B, T C);
template <typename T>
T convertInteger(Rounding Mode, uint64_t Value, uint32_t IsSigned);
float narrow(Rounding Mode, double Value);
uint32_t permuteBytes(uint32_t Low, uint32_t High, uint32_t Selectors);

} // namespace runtime
} // namespace cudaclang::harness::cpu

#endif // CUDACLANG_LIB_HARNESS_CPU_RUNTIME_H
