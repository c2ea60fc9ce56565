//===- Suite.cpp - Lists of programs --------------------------------------===//

#include "cudaclang/Bench/Suite.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLTraits.h"

using namespace llvm;
using namespace cudaclang::bench;

LLVM_YAML_IS_SEQUENCE_VECTOR(Program)

template <> struct llvm::yaml::MappingTraits<Program> {
  static void mapping(IO &Fields, Program &P) {
    Fields.mapRequired("name", P.Name);
    Fields.mapOptional("dir", P.Dir);
    Fields.mapRequired("build", P.Build);
    Fields.mapOptional("args", P.Args);
  }
};

static void keepFirstProblem(const SMDiagnostic &Diagnostic, void *Context) {
  std::string &Problem = *static_cast<std::string *>(Context);
  if (Problem.empty())
    Problem =
        (Twine(Diagnostic.getLineNo()) + ": " + Diagnostic.getMessage()).str();
}

Expected<std::vector<Program>> cudaclang::bench::readSuite(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());

  std::string Problem;
  std::vector<Program> Programs;
  // YAML is UTF-8, but comments come in whatever the editor wrote.
  StringRef Bytes = (*Buffer)->getBuffer();
  std::string Text = json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
  yaml::Input Reader(Text, nullptr, keepFirstProblem, &Problem);
  Reader >> Programs;
  if (Reader.error())
    return createStringError(Path + ":" + Problem);
  if (Programs.empty())
    return createStringError(Path + " lists no program");

  for (Program &P : Programs) {
    if (sys::path::is_absolute(P.Dir))
      continue;
    SmallString<128> Dir = sys::path::parent_path(Path);
    sys::path::append(Dir, P.Dir);
    P.Dir = Dir.str();
  }
  return Programs;
}

Error cudaclang::bench::checkNames(ArrayRef<StringRef> Names, StringRef What) {
  StringSet<> Seen;
  for (StringRef Name : Names) {
    if (Name.empty() || Name.starts_with(".") || Name.contains('/'))
      return createStringError("'" + Name + "' cannot name a " + What +
                               ": it must be a plain file name");
    if (!Seen.insert(Name).second)
      return createStringError("two " + What + "s are named '" + Name + "'");
  }
  return Error::success();
}
