//===- Planner.cpp - What a launch stub would consider --------------------===//

#include "Planner.h"
#include "llvm/Linker/Linker.h"
#include <cstring>

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

Error Planner::load(LaunchPlans NewPlans, const Module &Device) {
  Plans = std::move(NewPlans);
  if (Plans.Kernels.empty())
    return Error::success();
  Module All("guards", Device.getContext());
  All.setDataLayout(Device.getDataLayout());
  for (const LaunchPlan &Plan : Plans.Kernels) {
    Expected<std::unique_ptr<Module>> Guard = Plan.readGuard(All);
    if (!Guard)
      return Guard.takeError();
    (*Guard)
        ->getFunction(Plan.guardName())
        ->setLinkage(GlobalValue::ExternalLinkage);
    if (Linker::linkModules(All, std::move(*Guard)))
      return createStringError("cannot link the guard of " + Plan.Kernel);
  }
  Expected<cpu::Jit> Code = cpu::Jit::compile(All, /*Quick=*/true);
  if (!Code)
    return Code.takeError();
  Guards.emplace(std::move(*Code));
  return Error::success();
}

static Dispatch toDispatch(StringRef Entry, const runtime::Launch &From,
                           uint32_t SharedBytes) {
  Dispatch To{Entry.str(), {}};
  copy(From.Physical.Grid, To.Shape.Grid.begin());
  copy(From.Physical.Block, To.Shape.Block.begin());
  To.Shape.SharedBytes = SharedBytes;
  To.Layout.resize(sizeof From.Argument / sizeof(uint32_t));
  std::memcpy(To.Layout.data(), &From.Argument, sizeof From.Argument);
  return To;
}

Expected<std::vector<Dispatch>> Planner::variants(BoundLaunch &Bound,
                                                  unsigned Multiprocessors) {
  std::vector<Dispatch> Ways;
  auto Plan = find_if(Plans.Kernels, [&](const LaunchPlan &Next) {
    return Next.Kernel == Bound.Kernel->Entry;
  });
  if (Plan == Plans.Kernels.end())
    return Ways;
  Expected<void *> Guard = Guards->lookUp(Plan->guardName());
  if (!Guard)
    return Guard.takeError();

  // The buffers here are aligned and apart as they will be on any device.
  runtime::Geometry Requested;
  copy(Bound.Shape.Grid, Requested.Grid);
  copy(Bound.Shape.Block, Requested.Block);
  runtime::Verdict Found = {};
  std::vector<uint64_t> Addresses = Bound.hostAddresses();
  Bound.relocate(Addresses);
  reinterpret_cast<runtime::GuardFunction *>(*Guard)(
      Bound.parameterAddresses(Bound.original()).data(), &Requested, &Found);
  Bound.unrelocate(Addresses);

  runtime::Launch Reshaped;
  const runtime::Mapping *Chosen =
      runtime::choose(Plan->Mappings.data(), Plan->Mappings.size(), Found,
                      Requested, Multiprocessors, Reshaped);
  // One multiprocessor gives a small launch the blocks that a large one gets.
  for (unsigned Count : {Multiprocessors, 1u})
    for (const runtime::Mapping &Next : Plan->Mappings) {
      // Dynamic shared memory is sized for the block that was asked for.
      if ((Bound.Shape.SharedBytes &&
           (Next.Flags & runtime::Mapping::Regroups)) ||
          !runtime::layOut(Next, Found, Requested, Count, Reshaped))
        continue;
      Dispatch Way = toDispatch(Plan->Variants[Next.Variant], Reshaped,
                                Bound.Shape.SharedBytes);
      Way.IsRegrouped =
          Found.Independent && (Next.Flags & runtime::Mapping::Regroups);
      auto Same = find_if(Ways, [&](const Dispatch &Other) {
        return Other.Entry == Way.Entry && Other.Layout == Way.Layout &&
               Other.Shape.Grid == Way.Shape.Grid &&
               Other.Shape.Block == Way.Shape.Block;
      });
      Dispatch &Kept = Same == Ways.end() ? Ways.emplace_back(Way) : *Same;
      Kept.IsChosen |= &Next == Chosen && Count == Multiprocessors;
    }
  return Ways;
}
