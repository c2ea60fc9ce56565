//===- Alignment.h - Establish the alignment of neighbouring accesses -----===//
//
// LLVM's vectoriser merges accesses that it can see are adjacent and aligned.
// The code here supplies those two facts and leaves the merging to it.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_FASTPATHS_ALIGNMENT_H
#define CUDACLANG_LIB_TRANSFORMS_FASTPATHS_ALIGNMENT_H

#include "Body.h"
#include "GuardBuilder.h"
#include <set>

namespace cudaclang {

/// The widest access, in bytes.
constexpr int64_t VectorBytes = 16;

/// Polynomials of a kernel's arguments, such as the pitch of a matrix, which
/// have to be multiples of VectorBytes.
using Pitches = std::set<Polynomial>;

/// What makes \p Offset, less its constant term, a multiple of VectorBytes for
/// all threads. Fails if that would take a coincidence, like a filter's radius
/// being a multiple of four.
std::optional<Pitches> pitchesOf(const Polynomial &Offset,
                                 const Indices &Algebra);

/// Says that Base, or else Pitch, has to be a multiple of VectorBytes.
struct AlignmentNeed {
  llvm::Value *Base;
  Polynomial Pitch;
};

/// Rewrites addresses that lie a constant apart as offsets from one pointer. It
/// also aligns them if \p Check agrees to check what that needs.
void shareAddresses(
    const Body &Fast,
    llvm::function_ref<bool(const Indices &, llvm::ArrayRef<AlignmentNeed>)>
        Check);

/// The operand of a load or store that is its address.
llvm::Use &pointerUse(llvm::Instruction &Access);

/// Records that \p Access lies \p Offset bytes from something aligned to \p
/// Origin.
void raiseAlignment(llvm::Instruction &Access, int64_t Offset,
                    llvm::Align Origin);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_FASTPATHS_ALIGNMENT_H
