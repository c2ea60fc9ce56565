//===- Random.h - Numbers that a seed gives on every machine --------------===//

#ifndef CUDACLANG_HARNESS_RANDOM_H
#define CUDACLANG_HARNESS_RANDOM_H

#include <cstdint>
#include <random>

namespace cudaclang::harness {

/// The standard fixes what its engines give but not its distributions, so the
/// mapping to ranges is done here.
class Random {
public:
  explicit Random(uint64_t Seed) : Engine(Seed) {}

  /// In [0, Bound).
  uint64_t below(uint64_t Bound) {
    return static_cast<unsigned __int128>(Engine()) * Bound >> 64;
  }
  /// In [0, 1).
  double unit() { return int64_t(Engine() >> 11) * 0x1p-53; }

private:
  std::mt19937_64 Engine;
};

} // namespace cudaclang::harness

#endif // CUDACLANG_HARNESS_RANDOM_H
