//===- Frame.h - What a variant's thread knows about its launch -----------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_LAUNCH_FRAME_H
#define CUDACLANG_LIB_TRANSFORMS_LAUNCH_FRAME_H

#include "cudaclang/Runtime/Mapping.h"
#include "llvm/IR/IRBuilder.h"

namespace cudaclang {

/// Emits reads of the runtime::Layout that is the last parameter of the
/// function being built, and what follows from it for the physical thread.
class Frame {
public:
  Frame(llvm::IRBuilderBase &Builder, const runtime::Mapping &Shape)
      : Builder(Builder), Shape(Shape) {}

  /// Element \p Index of the field at \p Offset.
  llvm::Value *field(size_t Offset, unsigned Index = 0);
  /// The tile of the block's first thread.
  llvm::Value *firstTile(unsigned Axis);
  /// The thread's tile, which may not exist.
  llvm::Value *tile(unsigned Axis);
  llvm::Value *hasTile();
  /// The value that the jammed body takes for its global index.
  llvm::Value *tileIndex(unsigned Axis);

  llvm::Value *isRimBlock();
  llvm::Value *rimNumber();
  /// The x and y of the rim's point \p Number.
  std::array<llvm::Value *, 2> rimPoint(llvm::Value *Number);

private:
  llvm::Value *blockSize(unsigned Axis);

  llvm::IRBuilderBase &Builder;
  const runtime::Mapping &Shape;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_LAUNCH_FRAME_H
