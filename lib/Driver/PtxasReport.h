//===- PtxasReport.h - What ptxas -v says ---------------------------------===//

#ifndef CUDACLANG_LIB_DRIVER_PTXASREPORT_H
#define CUDACLANG_LIB_DRIVER_PTXASREPORT_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cudaclang {

/// The symbols of the functions that spill registers.
std::vector<llvm::StringRef> spillingFunctions(llvm::StringRef Report);

/// What ptxas would have printed without -v.
std::string withoutStatistics(llvm::StringRef Report);

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_PTXASREPORT_H
