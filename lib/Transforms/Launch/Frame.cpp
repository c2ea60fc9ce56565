//===- Frame.cpp - What a variant's thread knows about its launch ---------===//
//
// The other half of runtime::layOut.
//
//===----------------------------------------------------------------------===//

#include "Frame.h"
#include "cudaclang/Analysis/Kernel/Geometry.h"

using namespace llvm;
using namespace cudaclang;
using runtime::Layout;
using runtime::Mapping;

Value *Frame::field(size_t Offset, unsigned Index) {
  Function &F = *Builder.GetInsertBlock()->getParent();
  return Builder.CreateLoad(
      Builder.getInt32Ty(),
      Builder.CreateInBoundsPtrAdd(
          F.getArg(F.arg_size() - 1),
          Builder.getInt64(Offset + Index * sizeof(uint32_t))));
}

Value *Frame::blockSize(unsigned Axis) {
  return readCoordinate(Builder, {Coordinate::BlockSize, Axis});
}

Value *Frame::firstTile(unsigned Axis) {
  Value *Block = readCoordinate(Builder, {Coordinate::BlockIndex, Axis});
  if (Axis == 0 && Shape.isTiled())
    Block = Builder.CreateSub(Block, field(offsetof(Layout, RimBlocks)));
  Value *Before = Builder.CreateMul(Block, blockSize(Axis));
  return Builder.CreateAdd(Before, field(offsetof(Layout, First), Axis));
}

Value *Frame::tile(unsigned Axis) {
  Value *First = firstTile(Axis);
  return Builder.CreateAdd(
      First, readCoordinate(Builder, {Coordinate::ThreadIndex, Axis}));
}

Value *Frame::hasTile() {
  Value *Across = tile(0);
  Value *Exists =
      Builder.CreateICmpUGE(Across, field(offsetof(Layout, Tiles.Begin)));
  for (unsigned Axis : {0, 1}) {
    Value *Own = Axis ? tile(Axis) : Across;
    Value *End = field(offsetof(Layout, Tiles.End), Axis);
    Exists = Builder.CreateAnd(Exists, Builder.CreateICmpULT(Own, End));
  }
  return Exists;
}

Value *Frame::tileIndex(unsigned Axis) {
  Value *Own = tile(Axis);
  if (Axis < 2 && (Shape.Flags & Mapping::Cooperative)) {
    // A thread with no tile still helps its block; it shadows the last one.
    Value *Last = Builder.CreateSub(field(offsetof(Layout, Tiles.End), Axis),
                                    Builder.getInt32(1));
    return Builder.CreateBinaryIntrinsic(Intrinsic::umin, Own, Last);
  }
  if (Axis == 0 && (Shape.Flags & Mapping::Spaced)) {
    Value *First = firstTile(0);
    Value *Passed = Builder.CreateSub(First, field(offsetof(Layout, First)));
    return Builder.CreateAdd(
        Own, Builder.CreateMul(Passed, Builder.getInt32(Shape.Tile[0] - 1)));
  }
  return Own;
}

Value *Frame::isRimBlock() {
  Value *Block = readCoordinate(Builder, {Coordinate::BlockIndex, 0});
  return Builder.CreateICmpULT(Block, field(offsetof(Layout, RimBlocks)));
}

Value *Frame::rimNumber() {
  Value *Number = readCoordinate(Builder, {Coordinate::BlockIndex, 0});
  for (auto [Index, Size] :
       {std::pair<Coordinate, Coordinate>{{Coordinate::BlockIndex, 1},
                                          {Coordinate::GridSize, 1}},
        {{Coordinate::ThreadIndex, 1}, {Coordinate::BlockSize, 1}},
        {{Coordinate::ThreadIndex, 0}, {Coordinate::BlockSize, 0}}}) {
    Number = Builder.CreateMul(Number, readCoordinate(Builder, Size));
    Number = Builder.CreateAdd(Number, readCoordinate(Builder, Index));
  }
  return Number;
}

std::array<Value *, 2> Frame::rimPoint(Value *Number) {
  Value *LiveBegin[2], *CoreBegin[2], *CoreSize[2];
  for (unsigned Axis : {0, 1}) {
    LiveBegin[Axis] = field(offsetof(Layout, Live.Begin), Axis);
    CoreBegin[Axis] = field(offsetof(Layout, Core.Begin), Axis);
    CoreSize[Axis] = Builder.CreateSub(field(offsetof(Layout, Core.End), Axis),
                                       CoreBegin[Axis]);
  }
  Value *InRows = field(offsetof(Layout, RimPointsInRows));
  Value *IsBeside = Builder.CreateICmpUGE(Number, InRows);
  auto IfBeside = [&](Value *V) {
    return Builder.CreateSelect(IsBeside, V, Builder.getInt32(0));
  };
  Value *Width =
      Builder.CreateSub(field(offsetof(Layout, Live.End)), LiveBegin[0]);
  Width = Builder.CreateSub(Width, IfBeside(CoreSize[0]));
  Number = Builder.CreateSub(Number, IfBeside(InRows));
  Value *Row = Builder.CreateUDiv(Number, Width);
  Value *Column = Builder.CreateSub(Number, Builder.CreateMul(Row, Width));

  // Counts along an axis of the live box with the core left out.
  auto SkippingCore = [&](unsigned Axis, Value *Count) {
    Value *Place = Builder.CreateAdd(LiveBegin[Axis], Count);
    Value *IsBefore = Builder.CreateICmpULT(Place, CoreBegin[Axis]);
    return Builder.CreateSelect(IsBefore, Place,
                                Builder.CreateAdd(Place, CoreSize[Axis]));
  };
  Value *Beside[] = {SkippingCore(0, Column),
                     Builder.CreateAdd(CoreBegin[1], Row)};
  Value *Around[] = {Builder.CreateAdd(LiveBegin[0], Column),
                     SkippingCore(1, Row)};
  return {Builder.CreateSelect(IsBeside, Beside[0], Around[0]),
          Builder.CreateSelect(IsBeside, Beside[1], Around[1])};
}
