//===- FlowGraph.h - How addresses flow between values and memory ---------===//
//
// An inclusion-based points-to problem and its solver; nothing here knows IR.
//
// A *node* holds the PointsTo of one value. An *object* is a piece of memory;
// its *cells* hold the PointsTo of what is stored at some offsets. An object
// has *escaped* once its address may be somewhere that the graph does not
// follow; after that its contents are those of memory outside.
//
// What memory outside holds depends on who looks. No kernel starts with a live
// shared or local address there, so a load sees only the spaces that have
// escaped in the same launch. An *exposure* is a pair of nodes that collects
// them for one function.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_ANALYSIS_ORIGINS_FLOWGRAPH_H
#define CUDACLANG_LIB_ANALYSIS_ORIGINS_FLOWGRAPH_H

#include "cudaclang/Analysis/Origins/PointerOrigins.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>
#include <vector>

namespace cudaclang {

using NodeId = unsigned;

struct Exposure {
  /// Spaces whose addresses this function or its callees let escape.
  NodeId Made;
  /// Spaces whose addresses may have escaped while it runs.
  NodeId Seen;
};

struct Cell {
  Offsets At;
  int64_t Size;
  PointsTo Contents;
};

struct MemoryObject : Origin {
  /// Others can write it even if its address does not escape.
  bool External = false;
  llvm::SmallVector<Cell, 0> Cells;
  /// The edges that access it.
  llvm::SmallVector<unsigned, 0> Accessors;
};

struct Edge {
  enum Kind : uint8_t {
    /// To = From + At
    Copy,
    /// To = From + Other, at most one of which is an address.
    Sum,
    /// To = From - Other
    Difference,
    /// To is a number computed from From.
    Blend,
    /// To = Size bytes at From + At
    Load,
    /// Size bytes at To + At = From
    Store,
    /// Size bytes at To = Size bytes at From
    Transfer,
    /// From goes where we cannot follow.
    Escape,
  };

  Kind Action;
  NodeId To = 0;
  NodeId From = 0;
  NodeId Other = 0;
  Offsets At = {};
  int64_t Size = 0;
  /// Of the function that accesses memory or lets an address escape.
  std::optional<Exposure> Where = std::nullopt;
};

class FlowGraph {
public:
  /// A constant address stays valid from launch to launch. \p ConstantsOutside
  /// says whether memory outside may hold one.
  explicit FlowGraph(bool ConstantsOutside)
      : ConstantsOutside(ConstantsOutside) {}

  /// \p PointerSpace is the space in the value's type, if that is a pointer.
  NodeId addNode(std::optional<unsigned> PointerSpace = std::nullopt);
  unsigned addObject(MemoryObject Object);
  void addEdge(const Edge &New);
  /// Adds \p Value to what \p Node may be.
  void flow(NodeId Node, PointsTo Value);
  /// Adds \p Value to what \p Object holds before any code runs.
  void initialize(unsigned Object, const Cell &Value);
  void solve();

  const PointsTo &operator[](NodeId Node) const { return Nodes[Node].Value; }
  const MemoryObject &object(unsigned Index) const { return Objects[Index]; }

  bool hasConstantEscaped() const { return ConstantEscaped; }

private:
  struct Node {
    PointsTo Value;
    std::optional<unsigned> PointerSpace;
    llvm::SmallVector<unsigned, 2> Readers;
  };

  void makeAddress(PointsTo &Value) const;
  void apply(unsigned Index);
  PointsTo combine(const Edge &Arithmetic) const;
  llvm::SmallVector<Cell, 4> read(unsigned Index);
  void write(unsigned Index, const Cell &Value);
  bool join(PointsTo &Into, const PointsTo &Value);
  void escape(const PointsTo &Value, std::optional<Exposure> Where);
  MemoryObject &access(unsigned Object, unsigned Index);
  void enqueue(llvm::ArrayRef<unsigned> Indices);

  bool ConstantsOutside;
  bool ConstantEscaped = false;
  std::vector<Node> Nodes;
  std::vector<MemoryObject> Objects;
  std::vector<Edge> Edges;
  std::vector<bool> Queued;
  std::deque<unsigned> Queue;
  /// Objects that have escaped but whose contents have not yet.
  llvm::SmallVector<unsigned> Escaping;
  /// Pairs of an object and one of its accessors.
  llvm::DenseSet<std::pair<unsigned, unsigned>> Accesses;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_ANALYSIS_ORIGINS_FLOWGRAPH_H
