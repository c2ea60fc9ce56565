//===- Cleanup.h - What must not outlive the process ----------------------===//

#ifndef CUDACLANG_LIB_SUPPORT_CLEANUP_H
#define CUDACLANG_LIB_SUPPORT_CLEANUP_H

#include <mutex>
#include <string>
#include <sys/types.h>
#include <vector>

namespace cudaclang {

/// Locks the list of things to clean up. Make a thing and list it under one
/// lock, so that an interrupt finds it either absent or listed. Once the
/// process is dying, taking the lock waits for the end.
class CleanupList {
public:
  CleanupList();

  std::vector<pid_t> &children();
  /// Files, and folders with what is in them.
  std::vector<std::string> &paths();

  /// Removes a listed path from the disk and from the list.
  void remove(const std::string &Path);

private:
  std::unique_lock<std::timed_mutex> Lock;
};

/// Says that the process is dying. Safe in a signal handler.
void stopNewWork();

/// Stops the children and removes the paths.
void cleanUp();

} // namespace cudaclang

#endif // CUDACLANG_LIB_SUPPORT_CLEANUP_H
