//===- Geometry.h - Thread indices and values that all threads share ------===//

#ifndef CUDACLANG_ANALYSIS_KERNEL_GEOMETRY_H
#define CUDACLANG_ANALYSIS_KERNEL_GEOMETRY_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>
#include <string>

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace cudaclang {

constexpr unsigned NumAxes = 3;

/// One component of the launch geometry, as a kernel reads it.
struct Coordinate {
  enum Kind : uint8_t {
    ThreadIndex,
    BlockIndex,
    /// blockIdx * blockDim + threadIdx. No register holds it: it is a call to
    /// a placeholder, which exists only while a kernel is being reshaped.
    GlobalIndex,
    BlockSize,
    GridSize,
    /// The number of global indices; a placeholder too.
    Extent,
    NumKinds
  };
  Kind What;
  unsigned Axis;

  bool isIndex() const { return What <= GlobalIndex; }
  bool operator==(const Coordinate &Other) const {
    return What == Other.What && Axis == Other.Axis;
  }
};

std::optional<Coordinate> matchCoordinate(const llvm::Value *V);
llvm::Value *readCoordinate(llvm::IRBuilderBase &Builder, Coordinate C);

/// Where a value can be computed, from the most places to the fewest.
enum class Availability : uint8_t {
  /// From the kernel's arguments and launch dimensions, so on the host too.
  Host,
  /// In the prologue; needs constant memory or the address of a variable.
  Prologue,
  /// It differs between threads or over time.
  Nowhere,
};

/// Marks a by-value parameter that is not among those the host's guard sees.
constexpr llvm::StringLiteral DeviceOnlyAttribute = "cudaclang-device-only";

/// Finds the integers and pointers that are the same throughout a launch and
/// can be computed before it starts, without any chance of a fault.
class LaunchValues {
public:
  Availability availability(const llvm::Value *V);
  bool isUniform(const llvm::Value *V) {
    return availability(V) != Availability::Nowhere;
  }

private:
  Availability compute(const llvm::Value *V);

  llvm::DenseMap<const llvm::Value *, Availability> Known;
  unsigned Depth = 0;
};

/// Whether \p V is computed from \p Wanted, following operands but not control.
bool dependsOn(const llvm::Value *V,
               llvm::function_ref<bool(Coordinate)> Wanted);

/// What the source calls the uniform value \p V. A field of a by-value
/// parameter goes by its byte offset, as in "params@8".
std::string sourceName(const llvm::Value *V);

} // namespace cudaclang

#endif // CUDACLANG_ANALYSIS_KERNEL_GEOMETRY_H
