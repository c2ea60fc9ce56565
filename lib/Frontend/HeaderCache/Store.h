//===- Store.h - The folder that keeps precompiled headers ----------------===//
//
// An entry is written under a temporary name and renamed, so compilers share
// the folder without locks and never see half an entry. Nothing here reports a
// failure: whatever cannot be loaded or saved is made again.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_FRONTEND_HEADERCACHE_STORE_H
#define CUDACLANG_LIB_FRONTEND_HEADERCACHE_STORE_H

#include "llvm/Support/MemoryBuffer.h"
#include <string>

namespace cudaclang {

class Store {
public:
  /// Follows CUDACLANG_CACHE, CUDACLANG_CACHE_DIR and CUDACLANG_CACHE_SIZE.
  Store();

  /// Returns null unless the entry exists and only this user can have made it.
  std::unique_ptr<llvm::MemoryBuffer> load(llvm::StringRef Key) const;

  /// Adds an entry, then evicts the least recently used down to the size limit.
  void save(llvm::StringRef Key, llvm::StringRef Entry) const;

private:
  std::string pathOf(llvm::StringRef Key) const;
  void evict() const;

  /// Empty if the cache is off.
  std::string Folder;
  uint64_t MaxBytes = uint64_t(2) << 30;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_FRONTEND_HEADERCACHE_STORE_H
