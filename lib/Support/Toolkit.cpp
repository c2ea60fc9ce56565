//===- Toolkit.cpp - The CUDA Toolkit in use ------------------------------===//

#include "cudaclang/Support/Toolkit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace cudaclang;

#ifdef __aarch64__
#define TARGET_FOLDER "targets/sbsa-linux"
#define MULTIARCH_FOLDER "lib/aarch64-linux-gnu"
#else
#define TARGET_FOLDER "targets/x86_64-linux"
#define MULTIARCH_FOLDER "lib/x86_64-linux-gnu"
#endif

namespace {
struct Architecture {
  StringLiteral Name;
  /// Releases, as in 128 for CUDA 12.8.
  unsigned Added = 120;
  unsigned Dropped = ~0U;
};
} // namespace

static constexpr Architecture Architectures[] = {{"sm_50", 120, 130},
                                                 {"sm_52", 120, 130},
                                                 {"sm_53", 120, 130},
                                                 {"sm_60", 120, 130},
                                                 {"sm_61", 120, 130},
                                                 {"sm_62", 120, 130},
                                                 {"sm_70", 120, 130},
                                                 {"sm_72", 120, 130},
                                                 {"sm_75"},
                                                 {"sm_80"},
                                                 {"sm_86"},
                                                 {"sm_87"},
                                                 {"sm_88", 130},
                                                 {"sm_89"},
                                                 {"sm_90"},
                                                 {"sm_90a"},
                                                 {"sm_100", 128},
                                                 {"sm_100a", 128},
                                                 {"sm_100f", 129},
                                                 {"sm_101", 128, 130},
                                                 {"sm_101a", 128, 130},
                                                 {"sm_101f", 129, 130},
                                                 {"sm_103", 129},
                                                 {"sm_103a", 129},
                                                 {"sm_103f", 129},
                                                 {"sm_110", 130},
                                                 {"sm_110a", 130},
                                                 {"sm_110f", 130},
                                                 {"sm_120", 128},
                                                 {"sm_120a", 128},
                                                 {"sm_120f", 129},
                                                 {"sm_121", 129},
                                                 {"sm_121a", 129},
                                                 {"sm_121f", 129}};

static unsigned releaseOf(VersionTuple Version) {
  return Version.getMajor() * 10 + std::min(Version.getMinor().value_or(0), 9U);
}

static unsigned newestPTX(unsigned Release) {
  if (Release >= 130)
    return 90;
  // CUDA 12.6 brought no new ISA.
  return Release - (Release >= 126 ? 41 : 40);
}

/// The first of \p Folders under \p Root that holds \p File.
static Expected<std::string> folderWith(StringRef Root, StringRef File,
                                        ArrayRef<StringRef> Folders) {
  for (StringRef Folder : Folders)
    if (sys::fs::exists(Root + "/" + Folder + "/" + File))
      return (Root + "/" + Folder).str();
  return createStringError("it has no " + Folders.front() + "/" + File);
}

/// The number that follows the first \p Marker in a file, or 0.
static unsigned numberAfter(const Twine &Path, StringRef Marker) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  unsigned Number = 0;
  if (File)
    (*File)->getBuffer().split(Marker).second.ltrim().consumeInteger(10,
                                                                     Number);
  return Number;
}

/// Understands the layouts of NVIDIA's installers and wheels, of conda-forge
/// and of Debian.
static Expected<Toolkit> inspect(StringRef Where) {
  SmallString<128> Root;
  if (std::error_code EC = sys::fs::real_path(Where, Root))
    return errorCodeToError(EC);
  Toolkit Cuda;
  Cuda.Root = Root.str();
  if (Error E = folderWith(Root, "ptxas", {"bin"}).moveInto(Cuda.BinDir))
    return E;
  if (Error E = folderWith(Root, "cuda_runtime.h",
                           {"include", TARGET_FOLDER "/include"})
                    .moveInto(Cuda.IncludeDir))
    return E;
  if (Error E =
          folderWith(Root, "libcudart_static.a",
                     {"lib64", TARGET_FOLDER "/lib", "lib", MULTIARCH_FOLDER})
              .moveInto(Cuda.LibDir))
    return E;
  if (Error E =
          folderWith(Root, "libdevice.10.bc",
                     {"nvvm/libdevice", "lib/nvidia-cuda-toolkit/libdevice"})
              .moveInto(Cuda.LibDevice))
    return E;
  Cuda.LibDevice += "/libdevice.10.bc";

  unsigned Runtime = numberAfter(Cuda.IncludeDir + "/cuda_runtime_api.h",
                                 "#define CUDART_VERSION");
  unsigned Major = Runtime / 1000, Minor = Runtime % 1000 / 10;
  if (Major != 12 && Major != 13)
    return createStringError("it is CUDA %u.%u", Major, Minor);
  // No header has the build number; this is the smallest program that does.
  Cuda.Version =
      VersionTuple(Major, Minor,
                   numberAfter(Cuda.BinDir + "/fatbinary",
                               formatv(", V{0}.{1}.", Major, Minor).str()));
  Cuda.PTXVersion = newestPTX(releaseOf(Cuda.Version));
  return Cuda;
}

/// \p Origin says who chose \p Root.
static Expected<Toolkit> inspectChosen(StringRef Root, const Twine &Origin) {
  Expected<Toolkit> Cuda = inspect(Root);
  if (Cuda)
    return Cuda;
  return createStringError("no usable CUDA Toolkit in '" + Root + "'" + Origin +
                           ": " + toString(Cuda.takeError()) +
                           "; CUDA 12 and 13 are supported");
}

static std::vector<std::string> usualPlaces() {
  using sys::path::parent_path;
  std::vector<std::string> Places;
  SmallString<128> Nvcc;
  if (ErrorOr<std::string> OnPath = sys::findProgramByName("nvcc"))
    if (!sys::fs::real_path(*OnPath, Nvcc))
      Places.emplace_back(parent_path(parent_path(Nvcc)));
  Places.insert(Places.end(), {"/usr/local/cuda", "/opt/cuda"});
  if (std::optional<std::string> Conda = sys::Process::GetEnv("CONDA_PREFIX"))
    Places.push_back(*Conda);
  Places.emplace_back("/usr");
  // Where ./dev installs one, seen from build/bin.
  std::string Self = sys::fs::getMainExecutable("", nullptr);
  Places.push_back((parent_path(Self) + "/../../.deps/cuda").str());
  return Places;
}

Expected<Toolkit> Toolkit::find(StringRef Root) {
  if (!Root.empty())
    return inspectChosen(Root, "");
  for (StringRef Variable : {"CUDA_HOME", "CUDA_PATH"})
    if (std::string Value = sys::Process::GetEnv(Variable).value_or("");
        !Value.empty())
      return inspectChosen(Value, " (from " + Variable + ")");

  std::string NearMisses;
  for (const std::string &Place : usualPlaces()) {
    Expected<Toolkit> Cuda = inspect(Place);
    if (Cuda)
      return Cuda;
    std::string Fault = toString(Cuda.takeError());
    if (sys::fs::exists(Place + "/bin/ptxas"))
      NearMisses += "\n  '" + Place + "' is unusable: " + Fault;
  }
  return createStringError(
      "no CUDA Toolkit found; install CUDA 12 or 13, then put its nvcc on PATH "
      "or set CUDA_HOME" +
      NearMisses);
}

std::vector<std::string> Toolkit::architectures() const {
  unsigned Release = releaseOf(Version);
  std::vector<std::string> Names;
  for (const Architecture &Arch : Architectures)
    if (Arch.Added <= Release && Release < Arch.Dropped)
      Names.emplace_back(Arch.Name);
  return Names;
}

StringRef Toolkit::defaultArchitecture() const {
  return Version.getMajor() >= 13 ? "sm_75" : "sm_52";
}

Error Toolkit::checkArchitecture(StringRef Arch) const {
  std::vector<std::string> Supported = architectures();
  if (is_contained(Supported, Arch))
    return Error::success();
  const auto *Known = find_if(
      Architectures, [&](const Architecture &A) { return A.Name == Arch; });
  bool Dropped =
      Known != std::end(Architectures)
          ? Known->Dropped <= releaseOf(Version)
          : is_contained({"sm_20", "sm_21", "sm_30", "sm_32", "sm_35", "sm_37"},
                         Arch);
  return createStringError(formatv(
      "CUDA {0}.{1} {2} the architecture '{3}'; it supports {4}",
      Version.getMajor(), Version.getMinor().value_or(0),
      Dropped ? "has dropped" : "does not know", Arch, join(Supported, " ")));
}
