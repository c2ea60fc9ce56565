//===- Settings.h - What a command line asks for --------------------------===//

#ifndef CUDACLANG_LIB_DRIVER_SETTINGS_H
#define CUDACLANG_LIB_DRIVER_SETTINGS_H

#include "Architectures.h"
#include "cudaclang/Frontend/Frontend.h"
#include "cudaclang/Transforms/FastPaths/Options.h"
#include <optional>

namespace cudaclang {

/// The last thing to make, in the order of making.
enum class Goal {
  Preprocessed,
  Rule,
  PTX,
  Cubin,
  Fatbin,
  Object,
  Archive,
  Program
};

/// In the order in which device code passes through them, then host code.
enum class InputKind { CUDA, IR, PTX, Cubin, C, CXX, Linkable };

struct Input {
  std::string Path;
  InputKind Kind;
};

/// -M and its family.
struct RuleOptions {
  /// Whether a rule accompanies other output.
  bool OnTheSide = false;
  bool SystemHeaders = true;
  bool PhonyHeaders = false;
  std::string File;
  Words Targets;
};

struct Settings {
  /// Fails on the first value that makes no sense.
  static llvm::Expected<Settings> read(const llvm::opt::ArgList &Args,
                                       const Toolkit &Cuda);

  const Toolkit &cuda() const { return Frontend.Cuda; }

  Goal Make = Goal::Program;
  /// With -dlink: the goal is made of all inputs' device code together.
  bool DeviceLinkOnly = false;
  std::vector<Input> Inputs;
  std::string Output;
  std::string OutputDir;
  RuleOptions Rule;
  std::string Signatures;
  /// The arguments for -run.
  std::optional<Words> Run;

  /// All but the input and its architecture.
  FrontendOptions Frontend;
  std::vector<DeviceCode> Code;
  FastPathLevel FastPaths = FastPathLevel::All;
  bool OptimizeDevice = true;
  /// Whether the user, not just --explain, wants lines in device code.
  bool LineInfo = false;
  bool Explain = false;

  Words PtxasFlags;
  /// What those flags say: the limit, or 0, and whether -v is among them.
  unsigned MaxRegisters = 0;
  bool PtxasStatistics = false;
  Words FatbinaryFlags;
  Words NvlinkFlags;
  std::string HostCompiler;
  /// The -std= flag, if any; it is not for C files.
  Words Standard;
  /// -I, -D and the like, which GCC and Clang spell alike.
  Words PreprocessorFlags;
  /// For compiling host code and for linking.
  Words HostFlags;
  /// For the host compiler when it links.
  Words LinkFlags;
  /// -L and -l, for both linkers.
  Words Libraries;
  /// The CUDA runtime and what it needs.
  Words RuntimeLibraries;
  bool LinkDeviceRuntime = true;
  bool LinkDeviceCode = true;

  bool Verbose = false;
  bool DryRun = false;
  /// 0 for as many as there are cores.
  unsigned Threads = 0;
  std::optional<std::string> KeepDir;
  /// Empty for the default name.
  std::optional<std::string> TimeTrace;
};

/// The C++ compiler that -ccbin or NVCC_CCBIN means, or else g++.
std::string chooseHostCompiler(const llvm::opt::ArgList &Args);

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_SETTINGS_H
