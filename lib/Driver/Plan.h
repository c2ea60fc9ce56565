//===- Plan.h - From settings to jobs, and from jobs to outputs -----------===//

#ifndef CUDACLANG_LIB_DRIVER_PLAN_H
#define CUDACLANG_LIB_DRIVER_PLAN_H

#include "Settings.h"

namespace cudaclang {

/// Makes what \p S asks for. If anything fails, no output is touched.
llvm::Error build(const Settings &S);

/// The program, library or linked device code that \p S asks for.
std::string linkedOutput(const Settings &S);

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_PLAN_H
