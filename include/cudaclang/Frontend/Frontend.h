//===- Frontend.h - From CUDA source to unoptimised IR --------------------===//

#ifndef CUDACLANG_FRONTEND_FRONTEND_H
#define CUDACLANG_FRONTEND_FRONTEND_H

#include "cudaclang/Support/Toolkit.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <string>
#include <vector>

namespace cudaclang {

/// The two readings of one source file.
enum class Side { Host, Device };

/// nvcc's -ftz, -prec-div, -prec-sqrt, -fmad and -use_fast_math.
struct MathOptions {
  bool FlushDenormals = false;
  bool PreciseDivision = true;
  bool PreciseSqrt = true;
  bool FuseMultiplyAdd = true;
  /// Calls like sinf become their approximate intrinsics.
  bool FastIntrinsics = false;
};

struct FrontendOptions {
  Toolkit Cuda;
  std::string Input;
  /// Like "sm_90". For the host side, the newest of the architectures.
  std::string Arch;
  /// -I, -isystem, -D, -U, -include, -std= and -W flags in Clang's spelling.
  std::vector<std::string> Arguments;
  /// Flags for the host side alone, in Clang's spelling.
  std::vector<std::string> HostArguments;
  MathOptions Math;
  bool Relocatable = false;
  /// Attach source lines to device code, for remarks and the harness's checks.
  bool DeviceLineInfo = false;
};

struct FrontendResult {
  /// No pass has run on it, and libdevice is not linked.
  std::unique_ptr<llvm::Module> Module;
  /// Every file that was read.
  std::vector<std::string> Dependencies;
};

/// Compiles one side of a file, printing diagnostics to \p Diagnostics. Calls
/// with different contexts may run at the same time.
llvm::Expected<FrontendResult> compileToIR(const FrontendOptions &Options,
                                           Side Which,
                                           llvm::LLVMContext &Context,
                                           llvm::raw_ostream &Diagnostics);

} // namespace cudaclang

#endif // CUDACLANG_FRONTEND_FRONTEND_H
