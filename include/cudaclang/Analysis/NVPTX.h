//===- NVPTX.h - Facts about the target -----------------------------------===//

#ifndef CUDACLANG_ANALYSIS_NVPTX_H
#define CUDACLANG_ANALYSIS_NVPTX_H

#include "llvm/IR/Function.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace cudaclang {

/// PTX's state spaces, numbered as in LLVM's pointer types.
enum AddressSpace : unsigned {
  GenericSpace = llvm::NVPTXAS::ADDRESS_SPACE_GENERIC,
  GlobalSpace = llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL,
  SharedSpace = llvm::NVPTXAS::ADDRESS_SPACE_SHARED,
  ConstantSpace = llvm::NVPTXAS::ADDRESS_SPACE_CONST,
  LocalSpace = llvm::NVPTXAS::ADDRESS_SPACE_LOCAL,
  ClusterSpace = llvm::NVPTXAS::ADDRESS_SPACE_SHARED_CLUSTER,
  ParamSpace = llvm::NVPTXAS::ADDRESS_SPACE_PARAM,
};

/// The word for \p Space in messages.
inline llvm::StringRef spaceName(unsigned Space) {
  switch (Space) {
  case GlobalSpace:
    return "global";
  case SharedSpace:
    return "shared";
  case ConstantSpace:
    return "constant";
  case LocalSpace:
    return "local";
  case ClusterSpace:
    return "cluster";
  case ParamSpace:
    return "parameter";
  default:
    return "generic";
  }
}

/// The address space in the type of \p Pointer.
inline unsigned spaceOf(const llvm::Value *Pointer) {
  return Pointer->getType()->getPointerAddressSpace();
}

/// LLVM's readers turn "nvvm.annotations" kernels into this form too.
inline bool isKernel(const llvm::Function &F) {
  return F.getCallingConv() == llvm::CallingConv::PTX_Kernel;
}

/// Stands in for noalias on the parameters of code that synchronises. On a
/// kernel's by-value parameter, lists the offsets of restrict members: "0,8".
inline constexpr llvm::StringLiteral RestrictAttribute = "cudaclang-restrict";

/// Whether the user promised that what is written through \p Parameter is
/// reached through nothing else, and the reverse.
inline bool isRestrict(const llvm::Argument &Parameter) {
  return !Parameter.hasByValAttr() &&
         (Parameter.hasNoAliasAttr() ||
          Parameter.hasAttribute(RestrictAttribute));
}

} // namespace cudaclang

#endif // CUDACLANG_ANALYSIS_NVPTX_H
