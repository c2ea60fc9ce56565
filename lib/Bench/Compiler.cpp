//===- Compiler.cpp - One command line, spelled for each compiler ---------===//

#include "cudaclang/Bench/Suite.h"
#include "cudaclang/Support/Toolkit.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace cudaclang;
using namespace cudaclang::bench;

Expected<Compiler> Compiler::parse(StringRef Text) {
  auto [Name, Line] = Text.split('=');
  if (!Text.contains('='))
    Line = StringSwitch<StringRef>(Name)
               .Cases({"nvcc", "cudaclang"}, Name)
               .Case("clang", "clang++-22")
               .Default("");

  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Tokens;
  cl::TokenizeGNUCommandLine(Line, Saver, Tokens);
  if (Tokens.empty())
    return createStringError("the compiler '" + Name +
                             "' needs a command: write NAME=COMMAND");
  return Compiler{Name.str(), Words(Tokens.begin(), Tokens.end())};
}

/// Respells the common nvcc flags for stock Clang, and adds what nvcc implies.
/// Any other flag goes through, for Clang to take or refuse.
static Words spellForClang(ArrayRef<std::string> Build, const Toolkit &CUDA) {
  Words Out = {"--cuda-path=" + CUDA.Root, "-Wno-unknown-cuda-version",
               "-isystem" + CUDA.IncludeDir + "/cccl", "-Xarch_device", "-O3"};
  StringRef Arch = "sm_75", Runtime = "static";
  bool Links = true;
  while (!Build.empty()) {
    StringRef Word = Build.consume_front();
    StringRef Flag = Word.starts_with("--") ? Word.drop_front() : Word;
    auto [Name, Joined] = Flag.split('=');
    auto Value = [&, Joined = Joined]() -> StringRef {
      return Flag.contains('=') || Build.empty()
                 ? Joined
                 : StringRef(Build.consume_front());
    };

    if (Name == "-arch" || Name == "-gpu-architecture") {
      Arch = Value();
    } else if (Name == "-cudart") {
      Runtime = Value();
    } else if (Name == "-Xcompiler" || Name == "-compiler-options") {
      for (StringRef HostFlag : split(Value(), ','))
        append_values(Out, "-Xarch_host", HostFlag.str());
    } else if (Name == "-ptx" || Name == "-cubin") {
      append_values(Out, "--cuda-device-only", Name == "-ptx" ? "-S" : "-c");
      Links = false;
    } else if (Name == "-use_fast_math") {
      append_values(Out, "-Xarch_device", "-ffast-math");
    } else if (Name.starts_with("-O")) {
      append_values(Out, "-Xarch_host", Word.str());
    } else if (!Name.starts_with("-expt-") && Name != "-extended-lambda") {
      Out.push_back(Word.str());
      Links &= Word != "-c";
    }
  }
  Out.push_back(("--offload-arch=" + Arch).str());
  if (Links)
    append_values(Out, "-L" + CUDA.LibDir, "-L" + CUDA.LibDir + "/stubs",
                  Runtime == "shared" ? "-lcudart" : "-lcudart_static", "-ldl",
                  "-lrt", "-pthread");
  return Out;
}

Expected<Words> Compiler::command(ArrayRef<std::string> Build, StringRef Output,
                                  const Toolkit &CUDA,
                                  StringRef ToolDir) const {
  StringRef Tool = Command.front();
  auto Found = sys::findProgramByName(Tool, {ToolDir, CUDA.BinDir});
  if (!Found)
    Found = sys::findProgramByName(Tool);
  if (!Found)
    return createStringError("cannot find the compiler '" + Tool + "'");

  SmallString<128> Executable(*Found);
  sys::fs::make_absolute(Executable);
  Words Line = Command;
  Line.front() = Executable.str();
  if (sys::path::filename(Tool).starts_with("clang"))
    append_range(Line, spellForClang(Build, CUDA));
  else
    append_range(Line, Build);
  append_values(Line, "-o", Output.str());
  return Line;
}
