//===- Plans.cpp - What the device side tells the host side ---------------===//

#include "cudaclang/Transforms/Launch/Plans.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include <cstring>

using namespace llvm;
using namespace cudaclang;

Expected<std::unique_ptr<Module>>
LaunchPlan::readGuard(const Module &Host) const {
  Expected<std::unique_ptr<Module>> Guard =
      parseBitcodeFile({GuardBitcode, Kernel}, Host.getContext());
  if (Guard) {
    (*Guard)->setTargetTriple(Host.getTargetTriple());
    (*Guard)->setDataLayout(Host.getDataLayout());
  }
  return Guard;
}

bool LaunchPlan::operator==(const LaunchPlan &Other) const {
  auto Same = [](const runtime::Mapping &A, const runtime::Mapping &B) {
    static_assert(std::has_unique_object_representations_v<runtime::Mapping>);
    return std::memcmp(&A, &B, sizeof A) == 0;
  };
  return Kernel == Other.Kernel && Variants == Other.Variants &&
         GuardBitcode == Other.GuardBitcode &&
         std::equal(Mappings.begin(), Mappings.end(), Other.Mappings.begin(),
                    Other.Mappings.end(), Same);
}

void LaunchPlans::intersect(const LaunchPlans &Other) {
  StringMap<const LaunchPlan *> ByName;
  for (const LaunchPlan &Plan : Other.Kernels)
    ByName[Plan.Kernel] = &Plan;
  erase_if(Kernels, [&](const LaunchPlan &Plan) {
    const LaunchPlan *Twin = ByName.lookup(Plan.Kernel);
    return !Twin || !(*Twin == Plan);
  });
}
