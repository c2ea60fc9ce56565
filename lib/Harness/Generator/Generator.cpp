//===- Generator.cpp - Random kernels, with launches for them -------------===//

#include "Plan.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

/// What the kernels may use.
static constexpr StringLiteral Prelude = R"(
template <class T> struct Pair { T x, y; };
__constant__ int constantTable[8] = {3, 1, 4, 1, 5, 9, 2, 6};
__device__ short deviceTable[8] = {2, 7, 1, 8, 2, 8, 1, 8};
extern __shared__ double dynamicShared[];
template <class T, class I> __device__ T fetch(const T *p, I i) { return p[i]; }
template <class T, class I> __device__ __noinline__ T fetchApart(const T *p, I i) { return p[i]; }
template <class T, class V> __device__ void addTo(T *p, V v) { *p += v; }
template <class T, class V> __device__ __noinline__ void addToApart(T *p, V v) { *p += v; }
)";

GeneratedKernel harness::generateKernel(uint64_t Seed) {
  generator::Dice Choose(Seed);
  generator::KernelPlan Plan =
      generator::planKernel("case" + utostr(Seed), Choose);
  return {Plan.Name, Plan.Source, generator::planLaunches(Plan, Choose)};
}

std::string harness::printKernels(ArrayRef<GeneratedKernel> Kernels) {
  std::string Text = Prelude.ltrim().str() + "// LAUNCH: launches:\n";
  for (const GeneratedKernel &Kernel : Kernels) {
    Text += "\n" + Kernel.Source;
    for (const GeneratedLaunch &Next : Kernel.Launches)
      Text += "// LAUNCH: - " + Next.Text + "\n";
  }
  return Text;
}
