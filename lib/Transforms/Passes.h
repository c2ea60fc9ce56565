//===- Passes.h - Every pass in the registry ------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_PASSES_H
#define CUDACLANG_LIB_TRANSFORMS_PASSES_H

#include "cudaclang/Transforms/FastPaths/FastPaths.h"
#include "cudaclang/Transforms/Numerics/Contract.h"
#include "cudaclang/Transforms/Numerics/RelaxDivision.h"
#include "cudaclang/Transforms/Prepare/Internalize.h"
#include "cudaclang/Transforms/Prepare/LinkLibDevice.h"
#include "cudaclang/Transforms/Restrict/ScopeRestrictObjects.h"
#include "cudaclang/Transforms/Tuning/ShareReciprocals.h"
#include "cudaclang/Transforms/Tuning/UnrollForLatency.h"
#include "cudaclang/Transforms/Tuning/UnrollForRegisters.h"

#endif // CUDACLANG_LIB_TRANSFORMS_PASSES_H
