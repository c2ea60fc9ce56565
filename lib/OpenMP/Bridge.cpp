//===- Bridge.cpp - Clang's OpenMP calls, served by GCC's library ---------===//
//
// A build made for nvcc links libgomp, and its C++ files use it. Clang's code
// calls LLVM's library instead. Each object with such calls gets private copies
// of the functions here, so that it links as nvcc's would and shares one team
// of threads with the rest of the program.
//
// Every entry point takes a source location and a thread id, which go unused.
// Clang normalises loops to count up from zero by one, with inclusive bounds.
//
//===----------------------------------------------------------------------===//

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming): the two libraries set the names.

using Index = unsigned long long;
using Routine = void (*)(void *);

extern "C" {
int omp_get_num_threads();
int omp_get_thread_num();
void GOMP_parallel(Routine, void *, unsigned Threads, unsigned Flags);
void GOMP_parallel_start(Routine, void *, unsigned Threads);
void GOMP_parallel_end();
void GOMP_barrier();
void GOMP_critical_start();
void GOMP_critical_end();
void GOMP_critical_name_start(void *Lock);
void GOMP_critical_name_end(void *Lock);
bool GOMP_single_start();
void *GOMP_single_copy_start();
void GOMP_single_copy_end(void *);
bool GOMP_loop_ull_start(bool Up, Index Begin, Index End, Index Step,
                         long Schedule, Index Chunk, Index *First, Index *Last,
                         void *, void *);
bool GOMP_loop_ull_ordered_start(bool Up, Index Begin, Index End, Index Step,
                                 long Schedule, Index Chunk, Index *First,
                                 Index *Last, void *, void *);
bool GOMP_loop_ull_runtime_next(Index *First, Index *Last);
bool GOMP_loop_ull_ordered_runtime_next(Index *First, Index *Last);
void GOMP_loop_end_nowait();
void GOMP_ordered_start();
void GOMP_ordered_end();
void GOMP_task(Routine, void *, void *Copy, long Size, long Align, bool Defer,
               unsigned Flags, void **Depend, int Priority, void *Detach);
void GOMP_taskwait();
void GOMP_taskgroup_start();
void GOMP_taskgroup_end();
}

#define ENTRY(Result, Name, ...)                                               \
  extern "C" Result __kmpc_##Name(void *, int __VA_OPT__(, ) __VA_ARGS__)

extern "C" int __kmpc_global_thread_num(void *) { return 0; }

//===--- Parallel regions -------------------------------------------------===//

namespace {
/// The driver refuses a region that shares more variables.
constexpr int MaxShared = 256;

struct Region {
  void *Body;
  int Count;
  void *Shared[MaxShared];
};

template <size_t> using Word = void *;

/// The C calling convention lets a function ignore the arguments it lacks.
template <size_t... I> void callBody(Region &R, std::index_sequence<I...>) {
  int Id = 0;
  reinterpret_cast<void (*)(int *, int *, Word<I>...)>(R.Body)(&Id, &Id,
                                                               R.Shared[I]...);
}

void runRegion(void *Data) {
  Region &R = *static_cast<Region *>(Data);
  if (R.Count <= 16)
    callBody(R, std::make_index_sequence<16>());
  else
    callBody(R, std::make_index_sequence<MaxShared>());
}

thread_local unsigned RequestedThreads, RequestedBinding;
} // namespace

ENTRY(void, push_num_threads, int Threads) { RequestedThreads = Threads; }
ENTRY(void, push_proc_bind, int Binding) { RequestedBinding = Binding; }

extern "C" void __kmpc_fork_call(void *, int Count, void *Body, ...) {
  Region R = {Body, Count, {}};
  va_list Arguments;
  va_start(Arguments, Body);
  for (int I = 0; I < Count; ++I)
    R.Shared[I] = va_arg(Arguments, void *);
  va_end(Arguments);
  GOMP_parallel(runRegion, &R, std::exchange(RequestedThreads, 0),
                std::exchange(RequestedBinding, 0));
}

ENTRY(void, serialized_parallel) {
  RequestedThreads = RequestedBinding = 0;
  GOMP_parallel_start([](void *) {}, nullptr, 1);
}
ENTRY(void, end_serialized_parallel) { GOMP_parallel_end(); }

//===--- Synchronisation --------------------------------------------------===//

extern "C" void __kmpc_flush(void *) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
ENTRY(void, barrier) { GOMP_barrier(); }
ENTRY(int, master) { return omp_get_thread_num() == 0; }
ENTRY(void, end_master) {}
ENTRY(int, masked, int Thread) { return omp_get_thread_num() == Thread; }
ENTRY(void, end_masked) {}
ENTRY(int, single) { return GOMP_single_start(); }
ENTRY(void, end_single) {}
ENTRY(void, ordered) { GOMP_ordered_start(); }
ENTRY(void, end_ordered) { GOMP_ordered_end(); }

// The driver gives locks GCC's names, and makes the unnamed one null.
ENTRY(void, critical, void *Lock) {
  Lock ? GOMP_critical_name_start(Lock) : GOMP_critical_start();
}
ENTRY(void, critical_with_hint, void *Lock, unsigned) {
  __kmpc_critical(nullptr, 0, Lock);
}
ENTRY(void, end_critical, void *Lock) {
  Lock ? GOMP_critical_name_end(Lock) : GOMP_critical_end();
}

// Answering 1 has each thread add its own share, here under the lock.
ENTRY(int, reduce_nowait, int, size_t, void *, void *, void *Lock) {
  GOMP_critical_name_start(Lock);
  return 1;
}
ENTRY(void, end_reduce_nowait, void *Lock) { GOMP_critical_name_end(Lock); }
ENTRY(int, reduce, int, size_t, void *, void *, void *Lock) {
  GOMP_critical_name_start(Lock);
  return 1;
}
ENTRY(void, end_reduce, void *Lock) {
  GOMP_critical_name_end(Lock);
  GOMP_barrier();
}

ENTRY(void, copyprivate, size_t, void *Values,
      void (*Copy)(void *To, void *From), int IsSource) {
  // Whichever thread comes first lends the team a slot on its stack.
  void *Own;
  auto **Slot = static_cast<void **>(GOMP_single_copy_start());
  if (!Slot)
    GOMP_single_copy_end(Slot = &Own);
  if (IsSource)
    *Slot = Values;
  GOMP_barrier();
  if (!IsSource)
    Copy(Values, *Slot);
  GOMP_barrier();
}

//===--- Loops ------------------------------------------------------------===//

namespace {
/// Clang's schedules. An ordered loop adds OrderedBias; modifiers set high
/// bits.
enum : int {
  StaticChunked = 33,
  Static = 34,
  Dynamic = 35,
  Guided = 36,
  Runtime = 37,
  OrderedBias = 32,
  ScheduleMask = 0xff
};
enum : long { GompRuntime, GompStatic, GompDynamic, GompGuided };

/// Narrows [Low, High] to this thread's first share, dividing as GCC does.
template <typename T>
void shareStatically(int Schedule, int &HasLast, T &Low, T &High, T &Stride,
                     T Chunk) {
  Index Count = Index(High) - Low + 1, Threads = omp_get_num_threads(),
        Me = omp_get_thread_num();
  Index Size, Offset;
  if ((Schedule & ScheduleMask) == Static) {
    Index Extra = Count % Threads;
    Size = Count / Threads + (Me < Extra);
    Offset = Size * Me + (Me < Extra ? 0 : Extra);
    Stride = Count;
    HasLast = Size && Offset + Size == Count;
  } else {
    Size = Chunk < 1 ? 1 : Index(Chunk) < Count ? Chunk : Count;
    Index Chunks = (Count + Size - 1) / Size;
    Offset = Me < Chunks ? Size * Me : Count;
    Stride = Size * (Threads < Chunks ? Threads : Chunks);
    HasLast = (Chunks - 1) % Threads == Me;
  }
  Low += Offset;
  High = Low + Size - 1;
}

/// A loop whose chunks libgomp hands out. It gives the first when the loop
/// starts.
struct Loop {
  Loop *Outer;
  bool IsOrdered, IsFresh, HasChunk;
  Index First, Last, End;
};
thread_local Loop *Innermost;

void startLoop(int Schedule, Index Low, Index High, Index Chunk) {
  Schedule &= ScheduleMask;
  bool IsOrdered = Schedule > 2 * OrderedBias;
  Schedule -= IsOrdered ? OrderedBias : 0;
  long Kind = Schedule == Dynamic   ? GompDynamic
              : Schedule == Guided  ? GompGuided
              : Schedule == Runtime ? GompRuntime
                                    : GompStatic;
  if (Kind == GompStatic && Schedule != StaticChunked)
    Chunk = 0;
  auto *L = static_cast<Loop *>(malloc(sizeof(Loop)));
  *L = {Innermost, IsOrdered, true, false, 0, 0, High + 1};
  Innermost = L;
  L->HasChunk = (IsOrdered ? GOMP_loop_ull_ordered_start : GOMP_loop_ull_start)(
      true, Low, L->End, 1, Kind, Chunk, &L->First, &L->Last, nullptr, nullptr);
}

template <typename T> bool nextChunk(int &HasLast, T &Low, T &High, T &Stride) {
  Loop *L = Innermost;
  if (!std::exchange(L->IsFresh, false))
    L->HasChunk =
        (L->IsOrdered ? GOMP_loop_ull_ordered_runtime_next
                      : GOMP_loop_ull_runtime_next)(&L->First, &L->Last);
  if (!L->HasChunk) {
    GOMP_loop_end_nowait();
    Innermost = L->Outer;
    free(L);
    return false;
  }
  Low = L->First;
  High = L->Last - 1;
  Stride = 1;
  HasLast |= L->Last == L->End;
  return true;
}
} // namespace

#define LOOP_ENTRIES(Suffix, T)                                                \
  ENTRY(void, for_static_init_##Suffix, int Schedule, int *HasLast, T *Low,    \
        T *High, T *Stride, T, T Chunk) {                                      \
    shareStatically(Schedule, *HasLast, *Low, *High, *Stride, Chunk);          \
  }                                                                            \
  ENTRY(void, dispatch_init_##Suffix, int Schedule, T Low, T High, T,          \
        T Chunk) {                                                             \
    startLoop(Schedule, Low, High, Chunk);                                     \
  }                                                                            \
  ENTRY(int, dispatch_next_##Suffix, int *HasLast, T *Low, T *High,            \
        T *Stride) {                                                           \
    return nextChunk(*HasLast, *Low, *High, *Stride);                          \
  }                                                                            \
  ENTRY(void, dispatch_fini_##Suffix) {}

LOOP_ENTRIES(4, int32_t)
LOOP_ENTRIES(4u, uint32_t)
LOOP_ENTRIES(8, int64_t)
LOOP_ENTRIES(8u, uint64_t)
ENTRY(void, for_static_fini) {}
ENTRY(void, dispatch_deinit) {}

//===--- Tasks ------------------------------------------------------------===//

namespace {
struct Task;
using TaskBody = int (*)(int, Task *);

/// The start of Clang's record; private variables follow.
struct Task {
  void *Shared;
  TaskBody Body;
  int Part;
  TaskBody Destroy;
};

/// Precedes each record, and keeps it aligned for any private variable.
struct alignas(128) TaskState {
  int Flags;
  bool HasStarted;
};
enum : int { Final = 2, HasDestructors = 8 };

TaskState &stateOf(Task *T) { return reinterpret_cast<TaskState *>(T)[-1]; }

void finishTask(Task *T) {
  if (stateOf(T).Flags & HasDestructors)
    T->Destroy(0, T);
  free(&stateOf(T));
}

void submitTask(Task *T, bool Defer) {
  // An untied task submits itself again to go on to its next part.
  if (std::exchange(stateOf(T).HasStarted, true)) {
    T->Body(0, T);
    return;
  }
  Routine Run = [](void *Data) {
    Task *T = *static_cast<Task **>(Data);
    T->Body(0, T);
    finishTask(T);
  };
  GOMP_task(Run, &T, nullptr, sizeof T, alignof(Task *), Defer,
            stateOf(T).Flags & Final, nullptr, 0, nullptr);
}
} // namespace

ENTRY(Task *, omp_task_alloc, int Flags, size_t TaskBytes, size_t SharedBytes,
      TaskBody Body) {
  auto Padded = [](size_t Bytes) {
    return (Bytes / sizeof(TaskState) + 1) * sizeof(TaskState);
  };
  auto *State = static_cast<TaskState *>(
      aligned_alloc(alignof(TaskState), sizeof(TaskState) + Padded(TaskBytes) +
                                            Padded(SharedBytes)));
  *State = {Flags, false};
  auto *T = reinterpret_cast<Task *>(State + 1);
  *T = {reinterpret_cast<char *>(T) + Padded(TaskBytes), Body, 0, nullptr};
  return T;
}
ENTRY(int, omp_task, Task *T) { return submitTask(T, /*Defer=*/true), 0; }
ENTRY(void, omp_task_begin_if0, Task *T) { stateOf(T).HasStarted = true; }
ENTRY(void, omp_task_complete_if0, Task *T) { finishTask(T); }
// Dependences are on earlier tasks, so running each at once satisfies them.
ENTRY(int, omp_task_with_deps, Task *T, int, void *, int, void *) {
  return submitTask(T, /*Defer=*/false), 0;
}
ENTRY(void, omp_taskwait_deps_51, int, void *, int, void *, int) {}
ENTRY(int, omp_taskwait) { return GOMP_taskwait(), 0; }
ENTRY(int, omp_taskyield, int) { return 0; }
ENTRY(void, taskgroup) { GOMP_taskgroup_start(); }
ENTRY(void, end_taskgroup) { GOMP_taskgroup_end(); }

// NOLINTEND(readability-identifier-naming)
