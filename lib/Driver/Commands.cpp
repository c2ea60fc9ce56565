//===- Commands.cpp - Command lines for the toolkit and the host compiler -===//

#include "Commands.h"
#include "cudaclang/Support/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace cudaclang;

/// \p Text as one item of a list that nvlink will split.
static std::string escapeItem(StringRef Text) {
  std::string Escaped;
  for (char C : Text) {
    if (StringRef(",\"\\").contains(C))
      Escaped += '\\';
    Escaped += C;
  }
  return Escaped;
}

Words cudaclang::toolkitLibraryFlags(const Toolkit &Cuda) {
  return {"-L" + Cuda.LibDir + "/stubs", "-L" + Cuda.LibDir};
}

Words cudaclang::toolkitIncludeFlags(const Toolkit &Cuda) {
  return {"-I" + Cuda.IncludeDir};
}

Words cudaclang::toolkitSystemIncludeFlags(const Toolkit &Cuda) {
  if (Cuda.Version.getMajor() < 13)
    return {};
  return {"-isystem", Cuda.IncludeDir + "/cccl"};
}

Words cudaclang::ptxasCommand(const Settings &S, StringRef Machine,
                              StringRef PTX, StringRef Cubin) {
  Words Command = {S.cuda().BinDir + "/ptxas", "-arch=" + Machine.str(),
                   "-m64"};
  // Two kernels at a time. The cubin records the number, so it cannot follow
  // -t.
  if (S.cuda().Version.getMajor() >= 13 &&
      none_of(S.PtxasFlags,
              [](StringRef Flag) { return Flag.contains("split-compile"); }))
    Command.emplace_back("--split-compile=2");
  Command += S.PtxasFlags;
  return Command += {PTX.str(), "-o", Cubin.str()};
}

Words cudaclang::fatbinaryCommand(const Settings &S, ArrayRef<Image> Images,
                                  StringRef Source, StringRef Fatbin) {
  Words Command = {S.cuda().BinDir + "/fatbinary", "-64",
                   "--create=" + sys::path::filename(Fatbin).str()};
  if (Source.empty())
    Command.emplace_back("-link");
  else if (S.Frontend.Relocatable)
    Command.emplace_back("--device-c");
  if (S.LineInfo && !Source.empty())
    Command.push_back("--ident=" + Source.str());
  // The NVIDIA driver follows these when it compiles the PTX.
  if (!S.PtxasFlags.empty())
    Command.push_back("--cmdline=" + join(S.PtxasFlags, " ") + " ");
  Command += S.FatbinaryFlags;
  for (const Image &Part : Images)
    Command.push_back(std::string("--image3=kind=") +
                      (Part.IsPTX ? "ptx" : "elf") +
                      ",sm=" + StringRef(Part.Arch).split('_').second.str() +
                      ",file=" + sys::path::filename(Part.Path).str());
  return Command;
}

Words cudaclang::nvlinkCommand(const Settings &S, StringRef Machine,
                               const Words &Inputs, StringRef ModuleList,
                               StringRef Cubin) {
  Words Command = {S.cuda().BinDir + "/nvlink", "-m64",
                   "--arch=" + Machine.str(),
                   "--register-link-binaries=" + ModuleList.str()};
#ifdef __aarch64__
  Command.emplace_back("-cpu-arch=AARCH64");
#else
  Command.emplace_back("-cpu-arch=X86_64");
#endif
  Command += S.NvlinkFlags;
  for (const Words &Flags : {S.Libraries, toolkitLibraryFlags(S.cuda())})
    append_range(Command, map_range(Flags, escapeItem));
  Command += Inputs;
  if (S.LinkDeviceRuntime)
    Command.emplace_back("-lcudadevrt");
  return Command += {"-o", Cubin.str()};
}

Words cudaclang::hostCompileCommand(const Settings &S, const Input &Source) {
  const Toolkit &Cuda = S.cuda();
  Words Command = {S.HostCompiler, "-D__NVCC__"};
  auto Define = [&](StringRef Name, std::optional<unsigned> Value) {
    Command.push_back(("-D__CUDACC_VER_" + Name + "__=" + Twine(*Value)).str());
  };
  Define("MAJOR", Cuda.Version.getMajor());
  Define("MINOR", Cuda.Version.getMinor());
  Define("BUILD", Cuda.Version.getSubminor());
  Command.push_back(
      "-D__CUDA_ARCH_LIST__=" +
      join(map_range(S.Frontend.ArchList, [](unsigned N) { return utostr(N); }),
           ","));
  if (Source.Kind == InputKind::CXX)
    Command += S.Standard;
  if (S.Frontend.ColorDiagnostics)
    Command.emplace_back("-fdiagnostics-color=always");
  Command += S.HostFlags;
  Command += S.PreprocessorFlags;
  Command += toolkitIncludeFlags(Cuda);
  Command += toolkitSystemIncludeFlags(Cuda);
  return Command +=
         {"-x", Source.Kind == InputKind::C ? "c" : "c++", Source.Path};
}

Words cudaclang::hostLinkCommand(const Settings &S, const Words &Inputs,
                                 StringRef Output) {
  Words Command = {S.HostCompiler};
  Command += S.HostFlags;

  // As with nvcc, the order of objects and libraries does not matter.
  Command.emplace_back("-Wl,--start-group");
  Command += Inputs;
  Command += S.LinkFlags;
  Command += S.Libraries;
  Command += toolkitLibraryFlags(S.cuda());
  Command += S.RuntimeLibraries;
  return Command += {"-Wl,--end-group", "-o", Output.str()};
}

Expected<std::string> cudaclang::findHostLibrary(StringRef HostCompiler) {
  std::string Answer, Complaints;
  Expected<int> Status =
      runProgram({HostCompiler.str(), "-print-file-name=crtbegin.o"}, &Answer,
                 &Complaints);
  constexpr StringLiteral Advice =
      "; install g++, or name a GCC or Clang with -ccbin";
  if (!Status)
    return createStringError(
        "no host compiler: " + toString(Status.takeError()) + Advice);
  SmallString<128> Folder;
  if (*Status || !sys::path::is_absolute(Answer) ||
      sys::fs::real_path(sys::path::parent_path(Answer), Folder))
    return createStringError("the host compiler '" + HostCompiler +
                             "' does not know where GCC's libraries are" +
                             Advice);
  return std::string(Folder);
}
