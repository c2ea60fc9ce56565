//===- Driver.h - The compiler with nvcc's command line -------------------===//

#ifndef CUDACLANG_DRIVER_DRIVER_H
#define CUDACLANG_DRIVER_DRIVER_H

#include "cudaclang/Support/Tool.h"
#include <string>
#include <vector>

namespace cudaclang {

/// Does what \p Arguments ask, prints any errors, and returns the exit status.
int runDriver(const std::vector<std::string> &Arguments);

/// Gives \p Add the sources that \p Arguments compile and the user's headers.
void listDriverInputs(const std::vector<std::string> &Arguments, FileSink Add);

} // namespace cudaclang

#endif // CUDACLANG_DRIVER_DRIVER_H
