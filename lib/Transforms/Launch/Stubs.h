//===- Stubs.h - Find the launch stubs in a host module -------------------===//

#ifndef CUDACLANG_LIB_TRANSFORMS_LAUNCH_STUBS_H
#define CUDACLANG_LIB_TRANSFORMS_LAUNCH_STUBS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Instructions.h"

namespace cudaclang {

struct Stub {
  llvm::Function *Function;
  /// The call of __cudaRegisterFunction that ties it to its kernel.
  llvm::CallBase *Registration;
};

/// By the name of the kernel in the device module.
llvm::MapVector<llvm::StringRef, Stub> findStubs(const llvm::Module &Host);

/// The call with which \p Stub hands over to the CUDA runtime, or null.
llvm::CallInst *findLaunch(llvm::Function &Stub);

} // namespace cudaclang

#endif // CUDACLANG_LIB_TRANSFORMS_LAUNCH_STUBS_H
