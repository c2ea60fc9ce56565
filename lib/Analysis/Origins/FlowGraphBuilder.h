//===- FlowGraphBuilder.h - What each instruction does to addresses -------===//

#ifndef CUDACLANG_LIB_ANALYSIS_ORIGINS_FLOWGRAPHBUILDER_H
#define CUDACLANG_LIB_ANALYSIS_ORIGINS_FLOWGRAPHBUILDER_H

#include "FlowGraph.h"
#include "cudaclang/Analysis/Origins/PointerOrigins.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include <map>

namespace cudaclang {

class FlowGraphBuilder {
public:
  FlowGraphBuilder(PointerOrigins &Result, const llvm::Module &M);
  void addModule(bool WithForeignCode);
  /// Called on its own, this takes all callers and callees as unknown.
  void addFunction(const llvm::Function &F);

private:
  using NodeRange = PointerOrigins::NodeRange;

  /// One scalar of a value, or all of a value that has too many.
  struct Scalar {
    int64_t Offset;
    int64_t Size;
    llvm::Type *Kind;
  };
  struct FunctionNodes {
    Exposure Where;
    NodeRange Result;
  };

  llvm::ArrayRef<Scalar> scalarsOf(llvm::Type *T);
  int64_t sizeOf(llvm::Type *T) const;
  NodeRange addNodes(llvm::Type *T);
  NodeRange nodesOf(const llvm::Value *V);
  NodeId nodeOf(const llvm::Value *V) { return nodesOf(V).First; }
  FunctionNodes nodesOf(const llvm::Function &F);

  unsigned addObject(const llvm::Value &Address, SpaceSet Spaces,
                     MemoryObject Object);
  void addVariable(const llvm::GlobalVariable &Variable);
  void addInitializer(const llvm::GlobalVariable &Variable,
                      const llvm::Constant &Part, int64_t Offset);
  void addConstant(const llvm::Constant &C);
  void addLaunchValues(const llvm::Argument &Parameter, unsigned Object);
  void addParameter(const llvm::Argument &Parameter, bool CallersUnknown);

  void addInstruction(const llvm::Instruction &I);
  void addOperator(const llvm::Operator &Op);
  void addMask(const llvm::Operator &And);
  void addCall(const llvm::CallBase &Call);
  void addIntrinsic(const llvm::IntrinsicInst &Call);
  void addOpaqueCall(const llvm::CallBase &Call, const PointsTo &Returned);

  void set(const llvm::Value *V, const PointsTo &Value);
  void copy(NodeRange To, NodeRange From);
  void copyPart(const llvm::Value *To, const llvm::Value *From, int64_t Offset);
  void blend(const llvm::Value *To, const llvm::Value *From);
  void load(const llvm::Value *To, const llvm::Value *Address);
  void store(const llvm::Value *Address, const llvm::Value *From);
  void transfer(const llvm::Value *To, const llvm::Value *From, int64_t Size);
  void escape(const llvm::Value *V, std::optional<Exposure> Where);

  PointerOrigins &Result;
  FlowGraph &Graph;
  const llvm::Module &M;
  const llvm::DataLayout &Layout;
  bool WholeModule = false;
  /// Whether code that we cannot see may run in the same launch as ours.
  bool HasForeignCode = true;
  /// Of the function being added.
  FunctionNodes Current = {};
  /// Every extern __shared__ array starts at the same address.
  const llvm::GlobalVariable *DynamicShared = nullptr;
  llvm::DenseMap<const llvm::Function *, FunctionNodes> Functions;
  std::map<llvm::Type *, llvm::SmallVector<Scalar, 1>> Scalars;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_ANALYSIS_ORIGINS_FLOWGRAPHBUILDER_H
