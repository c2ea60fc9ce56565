//===- Describe.cpp - An Interface from IR alone --------------------------===//

#include "Describe.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::harness;

using Category = SignatureType::Category;

static SignatureType describe(Type *From, const DataLayout &DL) {
  SignatureType To;
  raw_string_ostream Spelling(To.Spelling);
  From->print(Spelling, /*IsForDebug=*/false, /*NoDetails=*/true);
  To.Size = DL.getTypeAllocSize(From);
  To.Alignment = DL.getABITypeAlign(From).value();

  auto Repeat = [&](Type *Element, uint64_t Count) {
    To.Kind = Category::Array;
    To.Element = std::make_shared<SignatureType>(describe(Element, DL));
    To.Count = Count;
  };
  if (From->isIntegerTy()) {
    To.Kind = From->isIntegerTy(1) ? Category::Bool : Category::Signed;
  } else if (From->isFloatingPointTy()) {
    To.Kind = Category::Float;
  } else if (From->isPointerTy()) {
    To.Kind = Category::Pointer;
    SignatureType Unknown;
    Unknown.Kind = Category::Void;
    To.Element = std::make_shared<SignatureType>(std::move(Unknown));
  } else if (auto *List = dyn_cast<ArrayType>(From)) {
    Repeat(List->getElementType(), List->getNumElements());
  } else if (auto *Vector = dyn_cast<FixedVectorType>(From);
             Vector && Vector->getScalarSizeInBits() % 8 == 0) {
    Repeat(Vector->getElementType(), Vector->getNumElements());
  } else if (auto *Struct = dyn_cast<StructType>(From)) {
    To.Kind = Category::Struct;
    for (auto [Member, Offset] :
         zip(Struct->elements(),
             DL.getStructLayout(Struct)->getMemberOffsets()))
      To.Fields.push_back({"", Offset, describe(Member, DL)});
  }
  return To;
}

std::vector<KernelSignature> harness::describeKernels(const Module &M) {
  std::vector<KernelSignature> Kernels;
  for (const Function &F : M) {
    if (!isKernel(F) || F.isDeclaration())
      continue;
    KernelSignature &Kernel = Kernels.emplace_back();
    Kernel.Entry = F.getName();
    Kernel.Name = sourceName(F.getName());
    uint64_t End = 0;
    for (const Argument &Parameter : F.args()) {
      bool InMemory = Parameter.hasByValAttr();
      SignatureType Type = describe(InMemory ? Parameter.getParamByValType()
                                             : Parameter.getType(),
                                    M.getDataLayout());
      Type.IsRestrict = Parameter.hasNoAliasAttr();
      if (InMemory)
        Type.Alignment = std::max(
            Type.Alignment, Parameter.getParamAlign().valueOrOne().value());
      uint64_t Offset = alignTo(End, Type.Alignment);
      End = Offset + Type.Size;
      Kernel.Parameters.push_back(
          {Parameter.getName().str(), Offset, std::move(Type)});
    }
  }
  return Kernels;
}

std::vector<Variable> harness::describeVariables(const Module &M) {
  std::vector<Variable> Variables;
  for (const GlobalVariable &G : M.globals()) {
    // The optimiser may fold or drop any other.
    bool IsOpen = G.isExternallyInitialized() ||
                  (!G.isConstant() && !G.hasLocalLinkage());
    unsigned Space = G.getAddressSpace();
    if (IsOpen && G.hasInitializer() &&
        (Space == GlobalSpace || Space == ConstantSpace))
      Variables.push_back({sourceName(G.getName()), G.getName().str(),
                           describe(G.getValueType(), M.getDataLayout())});
  }
  return Variables;
}
