//===- Grid.cpp - Spreading blocks over cores -----------------------------===//
//
// Each worker runs one block at a time. Only when every worker is stalled do
// they start more, as blocks that wait for each other need; if none is left to
// start, the launch is deadlocked.
//
//===----------------------------------------------------------------------===//

#include "../Failure.h"
#include "Block.h"
#include "llvm/Support/Threading.h"
#include <map>
#include <mutex>
#include <thread>

using namespace llvm;
using namespace cudaclang::harness;
using namespace cudaclang::harness::cpu;

static constexpr uint64_t MaxResidentThreads = 1 << 16;
static constexpr uint64_t MaxResidentBlocks = 1 << 11;
/// Smaller launches end before another host thread would have started.
static constexpr uint64_t MinThreadsPerWorker = 1 << 11;
/// How many steps without progress each worker takes before more blocks start,
/// and before a deadlock is declared. One turn of a loop can take several.
static constexpr unsigned StepsBeforeStarting = 8, StepsBeforeDeadlock = 256;

namespace {

struct Worker {
  std::vector<std::unique_ptr<Block>> Resident, Spare;
  /// For how many steps nothing has moved since progress number Since.
  uint64_t Since = 0;
  unsigned IdleSteps = 0;
  bool IsDone = false;
};

class Grid {
public:
  explicit Grid(LaunchState &Launch)
      : Launch(Launch), Blocks(volume(Launch.Shape.Grid)) {}
  Expected<std::string> run();

private:
  void work(Worker &Self);
  bool startBlock(Worker &Self);
  /// Returns whether any block moved.
  bool stepBlocks(Worker &Self);
  void handleStall(Worker &Self, uint64_t ProgressBefore);
  void fail(uint64_t Place, std::string Message);

  LaunchState &Launch;
  const uint64_t Blocks;
  std::vector<Worker> Workers;
  std::atomic<uint64_t> NextBlock{0}, ResidentBlocks{0}, Progress{0};
  /// Blocks before the one that failed still run, so that the fault reported
  /// does not depend on timing.
  std::atomic<uint64_t> FailedBlock{UINT64_MAX};

  std::mutex Mutex;
  std::string Fault;
  std::map<uint64_t, std::string> Printed;
};

} // namespace

void Grid::fail(uint64_t Place, std::string Message) {
  std::lock_guard Lock(Mutex);
  if (Place < FailedBlock) {
    FailedBlock = Place;
    Fault = std::move(Message);
  }
}

bool Grid::startBlock(Worker &Self) {
  uint64_t Place = NextBlock++;
  if (Place >= Blocks || Place > FailedBlock)
    return false;
  if (Self.Spare.empty())
    if (Error E = Block::create(Launch).moveInto(Self.Spare.emplace_back())) {
      fail(Place, toString(std::move(E)));
      return false;
    }
  Self.Resident.push_back(std::move(Self.Spare.back()));
  Self.Spare.pop_back();
  Self.Resident.back()->start(Place);
  ++ResidentBlocks;
  return true;
}

bool Grid::stepBlocks(Worker &Self) {
  bool Moved = false;
  for (std::unique_ptr<Block> &Next : Self.Resident) {
    Moved |= Next->step();
    if (!Next->Fault.empty())
      fail(Next->place(), Next->Fault);
    if (!Next->isFinished() && Next->place() < FailedBlock)
      continue;
    if (!Next->Printed.empty()) {
      std::lock_guard Lock(Mutex);
      Printed[Next->place()] = std::exchange(Next->Printed, "");
    }
    Self.Spare.push_back(std::move(Next));
    --ResidentBlocks;
  }
  erase(Self.Resident, nullptr);
  return Moved;
}

void Grid::handleStall(Worker &Self, uint64_t ProgressBefore) {
  unsigned LeastIdle = UINT_MAX;
  {
    std::lock_guard Lock(Mutex);
    if (std::exchange(Self.Since, ProgressBefore) != ProgressBefore)
      Self.IdleSteps = 0;
    ++Self.IdleSteps;
    for (const Worker &Other : Workers)
      if (!Other.IsDone)
        LeastIdle =
            std::min(LeastIdle, Other.Since == Progress ? Other.IdleSteps : 0);
  }

  uint64_t Limit = std::min(MaxResidentBlocks,
                            MaxResidentThreads / volume(Launch.Shape.Block));
  bool HasMore = NextBlock < Blocks;
  if (LeastIdle >= StepsBeforeStarting && HasMore && ResidentBlocks < Limit) {
    ++Progress;
    for (size_t More = Self.Resident.size(); More && ResidentBlocks < Limit;
         --More)
      startBlock(Self);
  } else if (LeastIdle >= StepsBeforeDeadlock) {
    Block &Stuck = *Self.Resident.front();
    Stuck.reportDeadlock();
    if (HasMore)
      Stuck.Fault += formatv(" ({0} of the {1} blocks are running, which is "
                             "all that fit)",
                             ResidentBlocks.load(), Blocks);
    fail(Stuck.place(), Stuck.Fault);
  } else {
    std::this_thread::yield();
  }
}

void Grid::work(Worker &Self) {
  while (!Self.Resident.empty() || startBlock(Self)) {
    uint64_t Before = Progress;
    if (stepBlocks(Self))
      ++Progress;
    else if (FailedBlock != UINT64_MAX)
      break;
    else
      handleStall(Self, Before);
  }
  std::lock_guard Lock(Mutex);
  Self.IsDone = true;
}

Expected<std::string> Grid::run() {
  uint64_t Threads = Blocks * volume(Launch.Shape.Block);
  uint64_t Cores =
      Launch.UsesOneCore ? 1 : hardware_concurrency().compute_thread_count();
  Workers = std::vector<Worker>(
      std::min({Blocks, divideCeil(Threads, MinThreadsPerWorker), Cores}));
  std::vector<std::thread> Helpers;
  for (Worker &Next : drop_begin(Workers))
    Helpers.emplace_back([&] { work(Next); });
  work(Workers.front());
  for (std::thread &Helper : Helpers)
    Helper.join();

  std::string Text;
  for (auto &[Place, Part] : Printed)
    if (Place <= FailedBlock)
      Text += Part;
  if (Fault.empty())
    return Text;
  if (!Text.empty())
    Fault += "\nbefore that, the kernel printed:\n" + Text;
  return failure("{0}", StringRef(Fault).rtrim('\n'));
}

Expected<std::string> cpu::runGrid(LaunchState &Launch) {
  return Grid(Launch).run();
}
