//===- Block.cpp - One thread block, run by one host thread ---------------===//

#include "Block.h"
#include "../Failure.h"
#include <csignal>
#include <cstring>
#include <mutex>

using namespace llvm;
using namespace cudaclang::harness;
using namespace cudaclang::harness::cpu;

// Boost's fiber class unwinds abandoned stacks with exceptions, which are off
// here, so this uses the layer below it.
namespace fibers = boost::context::detail;

/// What the model itself may need below a device function's frame.
static constexpr uint64_t StackReserve = 64 << 10;
/// How often a loop that is getting somewhere gives way all the same.
static constexpr unsigned TurnsPerSlice = 256;

static thread_local Thread *Running = nullptr;

/// Turns a crash in device code, which only the checks prevent, into a fault.
static void catchWildAccesses() {
  static struct sigaction Previous;
  struct sigaction Handler = {};
  Handler.sa_flags = SA_NODEFER | SA_ONSTACK;
  Handler.sa_handler = [](int) {
    if (Running)
      Running->fail(nullptr, "illegal memory access; with checks on, the "
                             "message says where");
    // The instruction runs again, under the handler for our own crashes.
    sigaction(SIGSEGV, &Previous, nullptr);
  };
  sigaction(SIGSEGV, &Handler, &Previous);
}

namespace {

/// Keeps one mapping of stacks between launches, as touching fresh pages costs
/// more than a small launch does.
class StackCache {
public:
  Expected<sys::MemoryBlock> take(size_t Size) {
    std::lock_guard Lock(Mutex);
    if (Spare.allocatedSize() >= Size)
      return std::exchange(Spare, {});
    std::error_code Problem;
    sys::MemoryBlock Fresh = sys::Memory::allocateMappedMemory(
        Size, nullptr, sys::Memory::MF_READ | sys::Memory::MF_WRITE, Problem);
    if (Problem)
      return failure("cannot allocate {0} bytes of stacks: {1}", Size,
                     Problem.message());
    return Fresh;
  }

  void give(sys::MemoryBlock Used) {
    std::lock_guard Lock(Mutex);
    if (Used.allocatedSize() > Spare.allocatedSize())
      std::swap(Used, Spare);
    (void)sys::Memory::releaseMappedMemory(Used);
  }

private:
  std::mutex Mutex;
  sys::MemoryBlock Spare;
};

} // namespace

static StackCache SpareStacks;

static Dim3 coordinates(uint64_t Place, const Dim3 &Size) {
  return {uint32_t(Place % Size[0]), uint32_t(Place / Size[0] % Size[1]),
          uint32_t(Place / Size[0] / Size[1])};
}

Expected<std::unique_ptr<Block>> Block::create(LaunchState &Launch) {
  static std::once_flag Once;
  std::call_once(Once, catchWildAccesses);

  const Geometry &Shape = Launch.Shape;
  Expected<Array> Shared =
      Array::create({}, Launch.Module.DynamicSharedOffset + Shape.SharedBytes +
                            Array::Alignment);
  if (!Shared)
    return Shared.takeError();
  std::unique_ptr<Block> Result(new Block(Launch, std::move(*Shared)));

  // The odd term spreads the tops of the stacks over the sets of the cache.
  uint64_t Stride =
      alignTo(Launch.Kernel.StackBytes + StackReserve, 32 << 10) + 5 * 64;
  uint64_t Count = Launch.Kernel.NeedsFibers ? volume(Shape.Block) : 1;
  if (Error E = SpareStacks.take((Count + 1) * Stride).moveInto(Result->Stacks))
    return E;

  Result->Threads.resize(Count);
  auto Stacks = reinterpret_cast<uint64_t>(Result->Stacks.base());
  for (auto [Index, Next] : enumerate(Result->Threads)) {
    Next.Owner = Result.get();
    Next.ThreadIndex = coordinates(Index, Shape.Block);
    Next.Lane = Index % WarpSize;
    Next.Warp = Index / WarpSize;
    Next.BlockSize = Shape.Block;
    Next.GridSize = Shape.Grid;
    Next.DynamicSharedBytes = Shape.SharedBytes;
    Next.Origins = Launch.Memory.slots();
    Next.SharedBase = reinterpret_cast<uint64_t>(Result->Shared.data());
    // The first stride is spare, for a stack that overflows to run into.
    Next.StackBegin = Stacks + (Index + 1) * Stride;
    Next.StackEnd = Next.StackBegin + Stride;
    Next.LocalBase = alignDown(Next.StackBegin, WindowStart) - WindowStart;
  }
  return Result;
}

Block::~Block() { SpareStacks.give(Stacks); }

void Block::prepare(Thread &Next) {
  Next.Status = Thread::Ready;
  Next.IsStalled = false;
  Next.Context =
      fibers::make_fcontext(reinterpret_cast<void *>(Next.StackEnd),
                            Next.StackEnd - Next.StackBegin, runThreads);
}

void Block::start(uint64_t NewPlace) {
  Place = NewPlace;
  Live = Threads.size();
  fill(Arrived, 0);
  // A pattern, not zeros, so that reading it before writing it shows.
  for (unsigned Index : Launch.Kernel.SharedVariables) {
    const ModuleVariable &Next = Launch.Module.Variables[Index];
    std::memset(Shared.data() + Next.Begin, 0xFF,
                Next.IsDynamic ? Launch.Shape.SharedBytes : Next.Reach.Size);
  }
  Dim3 Index = coordinates(Place, Launch.Shape.Grid);
  for (Thread &Next : Threads) {
    Next.BlockIndex = Index;
    prepare(Next);
  }
}

void Block::runThreads(fibers::transfer_t From) {
  Thread &Self = *Running;
  Self.Owner->Scheduler = From.fctx;
  LaunchState &Launch = Self.Owner->Launch;
  auto *Run = Launch.Kernel.Run;
  void **Parameters = Launch.Parameters.data();
  if (Launch.Kernel.NeedsFibers) {
    Run(Parameters);
  } else {
    auto [Width, Height, Depth] = Launch.Shape.Block;
    uint32_t *Index = Self.ThreadIndex.data(), Linear = 0;
    for (Index[2] = 0; Index[2] != Depth; ++Index[2])
      for (Index[1] = 0; Index[1] != Height; ++Index[1])
        for (Index[0] = 0; Index[0] != Width; ++Index[0], ++Linear) {
          Self.Lane = Linear % WarpSize;
          Self.Warp = Linear / WarpSize;
          Run(Parameters);
        }
  }
  runtime::exitThread(&Self);
}

void Block::resume(Thread &Next) {
  Running = &Next;
  Next.Context = fibers::jump_fcontext(Next.Context, nullptr).fctx;
  Running = nullptr;
}

void Thread::suspend(State Why, const Site *Where) {
  Status = Why;
  At = Where;
  Owner->Scheduler = fibers::jump_fcontext(Owner->Scheduler, nullptr).fctx;
}

/// Names \p Where, which \p Self has reached.
static std::string locate(const Thread &Self, const Site *Where) {
  if (!Where || !Where->IsInHeader || !Self.Caller)
    return Where ? Where->Location : "";
  return Self.Caller->Location +
         (Where->Location.empty() ? "" : " (in " + Where->Location + ")");
}

void Block::setFault(const Thread &Culprit, const Site *Where,
                     const Twine &Problem) {
  Fault = locate(Culprit, Where);
  if (!Fault.empty())
    Fault += ": ";
  Fault += formatv("block {0}, thread {1}: {2}", toString(Culprit.BlockIndex),
                   toString(Culprit.ThreadIndex), Problem);
}

void Thread::fail(const Site *Where, const Twine &Problem) {
  Owner->setFault(*this, Where, Problem);
  suspend(Exited, Where);
  llvm_unreachable("a thread that failed was resumed");
}

/// Says what \p Other does instead of joining a barrier or a warp operation.
static std::string whereabouts(const Thread &Other) {
  std::string Name = "thread " + toString(Other.ThreadIndex);
  if (Other.Status == Thread::Exited)
    return Name + " has returned";
  std::string Where = locate(Other, Other.At);
  return Name + " waits " + (Where.empty() ? "elsewhere" : "at " + Where);
}

void Block::completeBarrier(unsigned Number) {
  auto Waits = [&](const Thread &Next) {
    return Next.Status == Thread::AtBarrier && Next.Number == Number;
  };
  const Thread &First = *find_if(Threads, Waits);
  uint32_t Waiting = count_if(Threads, Waits);
  // As on a GPU, threads that have returned are not waited for.
  uint32_t Needed = First.Count ? First.Count : Live;
  if (Waiting + Arrived[Number] < Needed)
    return;

  if (Launch.Checks && !First.Count)
    for (const Thread &Other : Threads)
      if (!Waits(Other) || (First.IsAligned && Other.At != First.At))
        return setFault(First, First.At,
                        "not all threads of the block reach this barrier: " +
                            whereabouts(Other));

  Phase += !First.Count;
  uint32_t Early = std::min(Arrived[Number], Needed);
  Arrived[Number] -= Early;
  SmallVector<Thread *, MaxBlockThreads> Released;
  uint32_t True = 0;
  for (Thread &Next : Threads)
    if (Waits(Next) && Released.size() + Early < Needed) {
      Released.push_back(&Next);
      True += Next.Value;
    }
  for (Thread *Next : Released) {
    Next->Status = Thread::Ready;
    Next->Result = Next->Barrier == BarrierKind::And  ? True == Released.size()
                   : Next->Barrier == BarrierKind::Or ? True != 0
                                                      : True;
  }
}

bool Block::step() {
  bool Ran = false, Progressed = false;
  uint32_t Awaited = 0;
  for (size_t First = 0; First < Threads.size(); First += WarpSize) {
    MutableArrayRef<Thread> Lanes(
        &Threads[First], std::min<size_t>(WarpSize, Threads.size() - First));
    bool InWarpOperation = false;
    for (Thread &Next : Lanes) {
      if (Next.Status == Thread::Ready) {
        resume(Next);
        if (!Fault.empty())
          return true;
        Ran = true;
        Progressed |= !Next.IsStalled;
        Live -= Next.Status == Thread::Exited;
      }
      InWarpOperation |= Next.Status == Thread::InWarpOperation;
      if (Next.Status == Thread::AtBarrier)
        Awaited |= 1u << Next.Number;
    }
    if (InWarpOperation)
      completeWarpOperations(Lanes);
  }
  for (; Awaited && Fault.empty(); Awaited &= Awaited - 1)
    completeBarrier(countr_zero(Awaited));
  if (!Ran && Fault.empty() && none_of(Threads, [](const Thread &Next) {
        return Next.Status == Thread::Ready;
      }))
    reportDeadlock();
  return Progressed;
}

void Block::reportDeadlock() {
  for (const Thread &Next : Threads)
    if (Next.Status == Thread::Ready)
      return setFault(Next, Next.At,
                      "deadlock: this loop waits for something that no "
                      "running thread will change");

  const Thread &First = *find_if(Threads, [](const Thread &Next) {
    return Next.Status != Thread::Exited;
  });
  std::string Problem =
      First.Status == Thread::AtBarrier
          ? "deadlock: not all threads reach this barrier"
          : formatv("deadlock: not all lanes of mask {0:x8} reach this warp "
                    "operation",
                    First.Mask)
                .str();
  for (const Thread &Other : Threads)
    if (Other.Status != Thread::Exited && Other.At != First.At)
      return setFault(First, First.At, Problem + ": " + whereabouts(Other));
  setFault(First, First.At, Problem);
}

ThreadState *runtime::enterFunction(const Site *At) {
  Thread &Self = *Running;
  auto Here = reinterpret_cast<uint64_t>(__builtin_frame_address(0));
  if (Here < Self.StackBegin + StackReserve / 2)
    Self.fail(At, "stack overflow");
  return &Self;
}

void runtime::exitThread(ThreadState *Self) {
  Self->IsStalled = false;
  Thread::of(Self).suspend(Thread::Exited, nullptr);
}

void runtime::require(ThreadState *Self, const Site *At, uint32_t Holds,
                      const char *Problem) {
  if (!Holds)
    Thread::of(Self).fail(At, Problem);
}

void runtime::failAssertion(ThreadState *Self, const Site *At,
                            const char *Expression) {
  Thread::of(Self).fail(At, "assertion failed: " + Twine(Expression));
}

void runtime::noteGuard(ThreadState *Self, uint32_t Holds) {
  LaunchState &Launch = Thread::of(Self).Owner->Launch;
  std::atomic<bool> &Side =
      Holds ? Launch.TookFastPath : Launch.TookOriginalPath;
  if (!Side.load(std::memory_order_relaxed))
    Side = true;
}

uint32_t runtime::barrier(ThreadState *State, const Site *At, BarrierKind Kind,
                          uint32_t Number, uint32_t Threads, uint32_t Predicate,
                          uint32_t IsAligned) {
  Thread &Self = Thread::of(State);
  if (Number >= Block::Barriers)
    Self.fail(At, "there is no barrier number " + Twine(Number));
  if (Kind == BarrierKind::Arrive) {
    ++Self.Owner->Arrived[Number];
    return 0;
  }
  Self.Barrier = Kind;
  Self.Number = Number;
  Self.Count = Threads;
  Self.Value = Predicate;
  Self.IsAligned = IsAligned;
  Self.suspend(Thread::AtBarrier, At);
  return Self.Result;
}

void runtime::observe(ThreadState *Self, uint64_t Value) {
  Thread::of(Self).Observed += hash_value(Value);
}

void runtime::startTurn(ThreadState *State, const Site *At, LoopState *Loop) {
  Thread &Self = Thread::of(State);
  uint64_t Turn = Self.Observed - Loop->SumAtStart;
  Self.IsStalled = Turn == Loop->LastTurn;
  *Loop = {Self.Observed, Turn};
  if (Self.IsStalled || ++Self.Turns % TurnsPerSlice == 0)
    Self.suspend(Thread::Ready, At);
}

void runtime::keepInStep(ThreadState *State, uint64_t Address) {
  Thread &Self = Thread::of(State);
  if (Self.Owner->isShared(Address))
    Self.suspend(Thread::Ready, Self.At);
}
