//===- Passes.h - Every pass in the registry ------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_PASSES_H
#define CUDACLANG_LIB_TRANSFORMS_PASSES_H

#include "Families.h"
#include "cudaclang/Transforms/AddressSpaces/ForwardParameters.h"
#include "cudaclang/Transforms/AddressSpaces/PlaceGlobals.h"
#include "cudaclang/Transforms/AddressSpaces/ResolveSpaces.h"
#include "cudaclang/Transforms/AddressSpaces/Tables.h"
#include "cudaclang/Transforms/Copies/WidenCopies.h"
#include "cudaclang/Transforms/FastPaths/FastPaths.h"
#include "cudaclang/Transforms/Numerics/Contract.h"
#include "cudaclang/Transforms/Numerics/RelaxDivision.h"
#include "cudaclang/Transforms/Offsets/AlignShared.h"
#include "cudaclang/Transforms/Offsets/SplitGEP.h"
#include "cudaclang/Transforms/Prepare/Internalize.h"
#include "cudaclang/Transforms/Prepare/LegalizeNames.h"
#include "cudaclang/Transforms/Prepare/LinkLibDevice.h"
#include "cudaclang/Transforms/Restrict/MarkReadOnly.h"
#include "cudaclang/Transforms/Restrict/Parameters.h"
#include "cudaclang/Transforms/Restrict/ScopeRestrictObjects.h"
#include "cudaclang/Transforms/Tuning/CountBits.h"
#include "cudaclang/Transforms/Tuning/FoldPowersOfTwo.h"
#include "cudaclang/Transforms/Tuning/FuseSigns.h"
#include "cudaclang/Transforms/Tuning/KeepStridedIndices.h"
#include "cudaclang/Transforms/Tuning/MergeConditions.h"
#include "cudaclang/Transforms/Tuning/ReadSizesFirst.h"
#include "cudaclang/Transforms/Tuning/ShareReciprocals.h"
#include "cudaclang/Transforms/Tuning/UnrollForLatency.h"
#include "cudaclang/Transforms/Tuning/UnrollForRegisters.h"
#include "cudaclang/Transforms/Tuning/WidenArithmetic.h"

#endif // CUDACLANG_LIB_TRANSFORMS_PASSES_H
