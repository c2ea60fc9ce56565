//===- Block.h - One thread block, run by one host thread -----------------===//
//
// Threads that never wait run one after another. Otherwise each is a fiber, and
// a step gives every thread that can run one turn, then releases those whose
// warp operation or barrier is complete.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_HARNESS_CPU_BLOCK_H
#define CUDACLANG_LIB_HARNESS_CPU_BLOCK_H

#include "Objects.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Memory.h"
#include <boost/context/detail/fcontext.hpp>

namespace cudaclang::harness::cpu {

/// What the blocks of one launch share.
struct LaunchState {
  const Layout &Module;
  const KernelLayout &Kernel;
  const Objects &Memory;
  Geometry Shape;
  std::vector<void *> Parameters;
  bool Checks;
  /// Finding races needs the blocks to take turns.
  bool UsesOneCore;
  std::atomic<bool> TookFastPath{false}, TookOriginalPath{false}, Raced{false},
      WritesRaced{false};
};

class Block;

struct Thread : ThreadState {
  enum State { Ready, AtBarrier, InWarpOperation, Exited };

  static Thread &of(ThreadState *Self) { return *static_cast<Thread *>(Self); }

  /// Ends the launch with \p Problem, said of this thread at \p Where.
  [[noreturn]] void fail(const Site *Where, const llvm::Twine &Problem);
  /// Lets other threads run until this one is Ready and has its turn again.
  void suspend(State Why, const Site *Where);

  Block *Owner;
  State Status;
  /// Where it last gave way.
  const Site *At;
  boost::context::detail::fcontext_t Context;
  uint64_t StackBegin, StackEnd;

  /// The sum of what it has observed, and the turns it has taken in loops.
  uint64_t Observed;
  uint32_t Turns;

  // The operands and result of what it waits in.
  BarrierKind Barrier;
  WarpKind Operation;
  uint32_t Number, Count, Mask, Source, Clamp;
  bool IsAligned;
  uint64_t Value, Result;
};

/// Completes the warp operations that all their \p Lanes have reached.
void completeWarpOperations(llvm::MutableArrayRef<Thread> Lanes);

class Block {
public:
  static constexpr unsigned Barriers = 16;

  /// Makes room for a block; it can run many in turn.
  static llvm::Expected<std::unique_ptr<Block>> create(LaunchState &Launch);
  ~Block();

  /// Starts the block with this place in the grid's x-major order.
  void start(uint64_t Place);
  /// Returns whether any thread did more than wait.
  bool step();

  bool isFinished() const { return Live == 0; }
  uint64_t place() const { return Place; }
  /// Sets Fault to say what the block is waiting for.
  void reportDeadlock();

  bool isShared(uint64_t Address) const {
    return Address - Threads.front().SharedBase < Shared.size();
  }

  LaunchState &Launch;
  /// Empty unless a thread failed; then the block cannot go on.
  std::string Fault;
  std::string Printed;
  /// How many threads have passed each barrier without waiting.
  uint32_t Arrived[Barriers];
  /// How many barriers the whole block has passed.
  uint32_t Phase = 0;

private:
  friend struct Thread;

  Block(LaunchState &Launch, Array Shared)
      : Launch(Launch), Shared(std::move(Shared)) {}
  void prepare(Thread &Next);
  void resume(Thread &Next);
  static void runThreads(boost::context::detail::transfer_t From);
  void setFault(const Thread &Culprit, const Site *Where,
                const llvm::Twine &Problem);
  void completeBarrier(unsigned Number);

  Array Shared;
  llvm::sys::MemoryBlock Stacks;
  /// Without fibers there is one, which takes each index in turn.
  std::vector<Thread> Threads;
  boost::context::detail::fcontext_t Scheduler;
  uint64_t Place = 0;
  uint32_t Live = 0;
};

/// Runs every block, on all cores, and returns what the kernel printed.
llvm::Expected<std::string> runGrid(LaunchState &Launch);

} // namespace cudaclang::harness::cpu

#endif // CUDACLANG_LIB_HARNESS_CPU_BLOCK_H
