//===- Frontend.h - From CUDA source to unoptimised IR --------------------===//

#ifndef CUDACLANG_FRONTEND_FRONTEND_H
#define CUDACLANG_FRONTEND_FRONTEND_H

#include "cudaclang/Frontend/Signature.h"
#include "cudaclang/Support/Diagnostics.h"
#include "cudaclang/Support/Toolkit.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <string>
#include <vector>

namespace clang {
class CompilerInvocation;
} // namespace clang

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
  /// The numbers in __CUDA_ARCH_LIST__, like 900. If empty, that of Arch.
  std::vector<unsigned> ArchList;
  /// -I, -isystem, -D, -U, -include, -std= and -W flags in Clang's spelling.
  std::vector<std::string> Arguments;
  /// Flags like -O2, -g and -fPIC, in Clang's spelling. They shape host code
  /// alone, but device code sees the macros and include paths among them.
  std::vector<std::string> HostArguments;
  MathOptions Math;
  bool Relocatable = false;
  /// Attach source lines to device code, for remarks and the harness's checks.
  bool DeviceLineInfo = false;
  /// Describe device variables and types too, as for nvcc's -G.
  bool DeviceDebugInfo = false;
  /// nvcc's --extended-lambda, --expt-relaxed-constexpr and our --legacy-cuda.
  bool ExtendedLambda = false;
  bool RelaxedConstexpr = false;
  bool LegacyCuda = false;
  /// Fill in FrontendResult::Kernels, which takes time for large templates.
  bool DescribeKernels = true;
  bool ColorDiagnostics = false;
  /// Skips freeing Clang's data, for a process that is about to exit.
  bool LeakMemory = false;
};

/// A file that was read.
struct Dependency {
  std::string Path;
  bool IsSystem = false;
};

struct FrontendResult {
  /// No pass has run on it, and libdevice is not linked.
  std::unique_ptr<llvm::Module> Module;
  /// The input, then each header in the order of first inclusion.
  std::vector<Dependency> Dependencies;
  /// The kernels that the module defines. Device side only.
  std::vector<KernelSignature> Kernels;
  /// The settings that emitHostObject follows.
  std::shared_ptr<clang::CompilerInvocation> Invocation;
};

/// Compiles one side of a file, printing diagnostics to \p Diagnostics. If they
/// name the cause of a failure, it is a ReportedError, here and below. Calls
/// with different contexts may run at the same time. Like Clang, it needs a
/// stack of 8 MiB.
llvm::Expected<FrontendResult> compileToIR(const FrontendOptions &Options,
                                           Side Which,
                                           llvm::LLVMContext &Context,
                                           llvm::raw_ostream &Diagnostics);

/// Writes one side's preprocessed text to \p Output.
llvm::Expected<std::vector<Dependency>>
preprocess(const FrontendOptions &Options, Side Which,
           llvm::raw_ostream &Output, llvm::raw_ostream &Diagnostics);

/// Optimises a host module as its HostArguments ask.
llvm::Error optimizeHostModule(FrontendResult &Host,
                               llvm::raw_ostream &Diagnostics);

/// Generates the object file of a module that optimizeHostModule has seen. The
/// section of the device image is empty, for the caller to fill.
llvm::Error emitHostObject(FrontendResult &Host,
                           llvm::SmallVectorImpl<char> &Object,
                           llvm::raw_ostream &Diagnostics);

} // namespace cudaclang

#endif // CUDACLANG_FRONTEND_FRONTEND_H
