//===- Layer.h - One precompiled header, and its form on disk -------------===//

#ifndef CUDACLANG_LIB_FRONTEND_HEADERCACHE_LAYER_H
#define CUDACLANG_LIB_FRONTEND_HEADERCACHE_LAYER_H

#include "Lookups.h"
#include "cudaclang/Frontend/Frontend.h"

namespace cudaclang {

/// The outcome of parsing some headers on top of the layers before it. Its
/// strings point into memory that it does not own.
struct Layer {
  /// Clang's precompiled header. Empty if the headers cannot be precompiled,
  /// which is worth remembering too.
  llvm::StringRef Image;
  uint64_t ImageHash = 0;
  /// Why there is no image.
  std::string Refusal;
  /// What parsing the headers printed, and whether it did so in colour.
  std::string Warnings;
  bool IsColored = false;
  /// The next __COUNTER__, which Clang restores only when it validates.
  uint32_t Counter = 0;
  std::vector<Lookup> Lookups;
  std::vector<Dependency> Dependencies;
  /// The IDs of device variables that host code uses, which must stay visible
  /// to it. Clang leaves that fact out of the image.
  std::vector<uint64_t> VariablesUsedByHost;

  std::unique_ptr<llvm::MemoryBuffer> encode() const;

  /// Returns nothing if \p Bytes are not, bit for bit, a result of encode().
  static std::optional<Layer> decode(llvm::StringRef Bytes);
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_FRONTEND_HEADERCACHE_LAYER_H
