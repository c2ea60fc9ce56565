//===- Toolkit.cpp - The CUDA Toolkit in use ------------------------------===//

#include "cudaclang/Support/Toolkit.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace cudaclang;

Expected<Toolkit> Toolkit::find(StringRef Root) {
  std::string Top = Root.empty() ? "/usr/local/cuda" : Root.str();
  if (!sys::fs::is_directory(Top))
    return createStringError("no CUDA Toolkit in '" + Top + "'");
  return Toolkit{Top,
                 Top + "/bin",
                 Top + "/include",
                 Top + "/lib64",
                 Top + "/nvvm/libdevice/libdevice.10.bc",
                 VersionTuple(13, 0, 88),
                 90};
}
