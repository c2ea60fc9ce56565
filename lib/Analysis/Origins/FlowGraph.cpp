//===- FlowGraph.cpp - How addresses flow between values and memory -------===//

#include "FlowGraph.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace llvm;
using namespace cudaclang;

/// A value's further targets escape.
static constexpr unsigned MaxTargets = 8;
/// An object's further cells merge into one.
static constexpr unsigned MaxCells = 64;

/// Takes the numbers that \p Value may be as addresses.
void FlowGraph::makeAddress(PointsTo &Value) const {
  if (!(Value.Number & (FromLaunch | FromOutside)))
    return;
  Value.Spaces |= SpaceSet(GlobalSpace);
  if (ConstantsOutside && Value.Number & FromOutside)
    Value.Spaces |= SpaceSet(ConstantSpace);
  Value.Elsewhere = true;
  Value.Number = NoAddress;
}

static PointsTo shifted(PointsTo Value, const Offsets &By) {
  for (PointsTo::Target &Target : Value.Targets)
    Target.At = Target.At + By;
  return Value;
}

NodeId FlowGraph::addNode(std::optional<unsigned> PointerSpace) {
  Nodes.push_back({{}, PointerSpace, {}});
  flow(Nodes.size() - 1, {});
  return Nodes.size() - 1;
}

unsigned FlowGraph::addObject(MemoryObject Object) {
  Objects.push_back(std::move(Object));
  return Objects.size() - 1;
}

void FlowGraph::addEdge(const Edge &New) {
  unsigned Index = Edges.size();
  Edges.push_back(New);
  Queued.push_back(false);
  enqueue(Index);
  Nodes[New.From].Readers.push_back(Index);
  if (New.Action == Edge::Sum || New.Action == Edge::Difference)
    Nodes[New.Other].Readers.push_back(Index);
  if (New.Action == Edge::Store || New.Action == Edge::Transfer)
    Nodes[New.To].Readers.push_back(Index);
  if (New.Action == Edge::Load || New.Action == Edge::Transfer)
    Nodes[New.Where->Seen].Readers.push_back(Index);
}

void FlowGraph::enqueue(ArrayRef<unsigned> Indices) {
  for (unsigned Index : Indices)
    if (!Queued[Index]) {
      Queued[Index] = true;
      Queue.push_back(Index);
    }
}

bool FlowGraph::join(PointsTo &Into, const PointsTo &Value) {
  auto Summary = [&] {
    return std::tuple(Into.Spaces, Into.Elsewhere, Into.Number,
                      Into.Targets.size());
  };
  auto Before = Summary();
  bool Moved = false;
  Into.Spaces |= Value.Spaces;
  Into.Elsewhere |= Value.Elsewhere;
  Into.Number |= Value.Number;
  for (const PointsTo::Target &New : Value.Targets) {
    auto *Old = find_if(Into.Targets, [&](const PointsTo::Target &Target) {
      return Target.Object == New.Object;
    });
    if (Old != Into.Targets.end()) {
      Moved |= Old->At.join(New.At);
    } else if (Into.Targets.size() < MaxTargets) {
      Into.Targets.push_back(New);
    } else {
      Into.Elsewhere = true;
      Escaping.push_back(New.Object);
    }
  }
  return Moved || Summary() != Before;
}

void FlowGraph::flow(NodeId Id, PointsTo Value) {
  Node &To = Nodes[Id];
  if (To.PointerSpace) {
    makeAddress(Value);
    if (*To.PointerSpace != GenericSpace)
      Value.Spaces = SpaceSet(*To.PointerSpace);
  }
  if (join(To.Value, Value))
    enqueue(To.Readers);
}

void FlowGraph::escape(const PointsTo &Value, std::optional<Exposure> Where) {
  for (const PointsTo::Target &Target : Value.Targets)
    Escaping.push_back(Target.Object);
  // What unknown code made is not known to be a constant address.
  ConstantEscaped |=
      Value.Spaces.contains(ConstantSpace) &&
      (Value.Spaces != SpaceSet::all() || !Value.Targets.empty());
  if (Where)
    flow(Where->Made, {{}, Value.Spaces});
}

void FlowGraph::initialize(unsigned Index, const Cell &Value) {
  MemoryObject &Object = Objects[Index];
  for (const PointsTo::Target &Target : Value.Contents.Targets)
    Objects[Target.Object].Stored = true;
  auto *Old = find_if(Object.Cells, [&](const Cell &Existing) {
    return Existing.At == Value.At && Existing.Size == Value.Size;
  });
  if (Old == Object.Cells.end()) {
    if (Object.Cells.size() < MaxCells)
      Object.Cells.push_back({Value.At, Value.Size, {}});
    else if (Object.Cells.size() == MaxCells)
      Object.Cells.push_back({Offsets::any(), 1, {}});
    Old = &Object.Cells.back();
  }
  if (join(Old->Contents, Value.Contents))
    enqueue(Object.Accessors);
}

MemoryObject &FlowGraph::access(unsigned Object, unsigned Index) {
  if (Accesses.insert({Object, Index}).second)
    Objects[Object].Accessors.push_back(Index);
  return Objects[Object];
}

/// The part of \p Source that \p Size bytes at \p At cover, with an offset
/// from the first of them.
static Cell relativeTo(const Cell &Source, const Offsets &At, int64_t Size) {
  int64_t Period = std::gcd(At.Stride, Source.At.Stride);
  int64_t Distance = Source.At.Base - At.Base;
  if (Period)
    Distance = mod(Distance, Period);
  if (Distance < 0 ||
      (Period && std::max(Size, Distance + Source.Size) > Period))
    return {{}, Size, Source.Contents};
  return {{Distance}, std::min(Source.Size, Size - Distance), Source.Contents};
}

/// What a Load or Transfer edge may find.
SmallVector<Cell, 4> FlowGraph::read(unsigned Index) {
  const Edge &Access = Edges[Index];
  const PointsTo &Address = Nodes[Access.From].Value;
  SmallVector<Cell, 4> Found;
  bool MayBeOutside = Address.Elsewhere, MayBeFresh = Address.Elsewhere;
  for (const PointsTo::Target &Target : Address.Targets) {
    const MemoryObject &Object = access(Target.Object, Index);
    if (Object.External || Object.Escaped) {
      MayBeOutside = true;
      MayBeFresh |= !Object.Restrict || Object.mayBeWritten();
      continue;
    }
    Offsets At = Target.At + Access.At;
    for (const Cell &Source : Object.Cells)
      if (At.mayOverlap(Access.Size, Source.At, Source.Size))
        Found.push_back(relativeTo(Source, At, Access.Size));
  }
  if (MayBeOutside) {
    PointsTo Outside = PointsTo::number(NoAddress | FromOutside);
    // Nothing in this launch can write constant memory.
    if (MayBeFresh && Address.Spaces != SpaceSet(ConstantSpace))
      Outside.Spaces = Nodes[Access.Where->Seen].Value.Spaces;
    Outside.Elsewhere = Outside.hasProvenance();
    Found.push_back({{}, Access.Size, Outside});
  }
  return Found;
}

/// Puts \p Value where a Store or Transfer edge writes.
void FlowGraph::write(unsigned Index, const Cell &Value) {
  const Edge &Access = Edges[Index];
  PointsTo Address = Nodes[Access.To].Value;
  bool Escapes = Address.Elsewhere;
  for (const PointsTo::Target &Target : Address.Targets) {
    MemoryObject &Object = access(Target.Object, Index);
    if (!std::exchange(Object.Written, true))
      enqueue(Object.Accessors);
    if (Object.External || Object.Escaped)
      Escapes = true;
    else
      initialize(Target.Object,
                 {Target.At + Value.At, Value.Size, Value.Contents});
  }
  if (Escapes)
    escape(Value.Contents, Access.Where);
}

/// The result of a Sum or Difference edge.
PointsTo FlowGraph::combine(const Edge &Arithmetic) const {
  const PointsTo &Left = (*this)[Arithmetic.From];
  const PointsTo &Right = (*this)[Arithmetic.Other];
  PointsTo Result = Left;
  append_range(Result.Targets, Right.Targets);
  Result.Spaces |= Right.Spaces;
  Result.Elsewhere |= Right.Elsewhere;
  Result.Number = Left.Number && Right.Number ? Left.Number | Right.Number : 0;
  if (Arithmetic.Action == Edge::Difference) {
    if (Right.hasProvenance())
      Result.Number |= FromOutside;
  } else if (Left.hasProvenance() && Right.hasProvenance()) {
    // One may cancel the other, as in p + (n - p), and leave any number.
    Result.Number |= FromOutside;
  }
  return shifted(std::move(Result), Offsets::any());
}

void FlowGraph::apply(unsigned Index) {
  const Edge &E = Edges[Index];
  PointsTo From = (*this)[E.From];
  switch (E.Action) {
  case Edge::Copy:
    return flow(E.To, shifted(std::move(From), E.At));
  case Edge::Sum:
  case Edge::Difference:
    return flow(E.To, combine(E));
  case Edge::Blend:
    if (From.hasProvenance())
      From.Number |= FromOutside;
    return flow(E.To, shifted(std::move(From), Offsets::any()));
  case Edge::Load:
    for (const Cell &Found : read(Index))
      flow(E.To, Found.Contents);
    return;
  case Edge::Store:
    return write(Index, {E.At, E.Size, From});
  case Edge::Transfer:
    // A copy of uninitialised bytes is still a write.
    write(Index, {{}, E.Size, {}});
    for (const Cell &Found : read(Index))
      write(Index, Found);
    return;
  case Edge::Escape:
    return escape(From, E.Where);
  }
}

void FlowGraph::solve() {
  while (!Queue.empty() || !Escaping.empty()) {
    if (Escaping.empty()) {
      unsigned Index = Queue.front();
      Queue.pop_front();
      Queued[Index] = false;
      apply(Index);
      continue;
    }
    MemoryObject &Object = Objects[Escaping.pop_back_val()];
    if (std::exchange(Object.Escaped, true))
      continue;
    // Its stores run again, and so expose their spaces in their own functions.
    enqueue(Object.Accessors);
    for (const Cell &Held : Object.Cells)
      escape(Held.Contents, std::nullopt);
  }
}
