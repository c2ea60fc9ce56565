//===- ArgumentText.cpp - nvcc's lists and options files ------------------===//

#include "ArgumentText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace cudaclang;

Words cudaclang::splitList(StringRef Value) {
  Words Items(1);
  bool Quoted = false;
  for (size_t I = 0; I < Value.size(); ++I) {
    char C = Value[I];
    if (C == ',' && !Quoted) {
      Items.emplace_back();
      continue;
    }
    if (C == '\\' && I + 1 < Value.size())
      C = Value[++I];
    else if (C == '"')
      Quoted = !Quoted;
    Items.back() += C;
  }
  erase(Items, "");
  return Items;
}

Words cudaclang::splitPaths(StringRef Value) {
  Words Paths = splitList(Value);
  for (std::string &Path : Paths)
    if (Path.size() > 2 && Path.front() == '"' && Path.back() == '"')
      Path = Path.substr(1, Path.size() - 2);
  return Paths;
}

// llvm::cl::TokenizeGNUCommandLine takes backslashes out of quoted text, which
// would turn -DEOL='"\n"' into another macro.
Words cudaclang::splitWords(StringRef Text) {
  Words Result;
  bool InWord = false;
  char Quote = 0;
  while (!Text.empty()) {
    if (Quote != '\'' &&
        (Text.consume_front("\\\n") || Text.consume_front("\\\r\n")))
      continue;
    char C = Text.front();
    Text = Text.drop_front();
    if (!Quote && isSpace(C)) {
      InWord = false;
      continue;
    }
    if (!std::exchange(InWord, true))
      Result.emplace_back();
    if (Quote ? C == Quote : C == '"' || C == '\'') {
      Quote = Quote ? 0 : C;
    } else if (C == '\\' && Quote != '\'' && !Text.empty() &&
               (!Quote || StringRef("\"\\$`").contains(Text.front()))) {
      Result.back() += Text.front();
      Text = Text.drop_front();
    } else {
      Result.back() += C;
    }
  }
  return Result;
}

Words cudaclang::splitToolOptions(StringRef Value) {
  return splitWords(join(splitList(Value), " "));
}

namespace {
class Expander {
public:
  explicit Expander(vfs::FileSystem &Files) : Files(Files) {}
  Error expand(ArrayRef<std::string> Arguments, unsigned Depth);

  Words Result;

private:
  Error include(StringRef Path, unsigned Depth);

  vfs::FileSystem &Files;
  unsigned FilesLeft = MaxOptionsFiles;
  size_t BytesLeft = MaxOptionsBytes;
};
} // namespace

Error Expander::include(StringRef Path, unsigned Depth) {
  auto Fault = [&](const Twine &Cause) {
    return createStringError("options file '" + Path + "': " + Cause);
  };
  if (Depth == MaxOptionsFileDepth)
    return Fault("includes itself, or is nested more than " +
                 Twine(MaxOptionsFileDepth) + " deep");
  if (!FilesLeft--)
    return Fault("more than " + Twine(MaxOptionsFiles) + " options files");
  ErrorOr<vfs::Status> Status = Files.status(Path);
  if (!Status)
    return Fault(Status.getError().message());
  if (Status->getType() == sys::fs::file_type::character_file &&
      Path != "/dev/null")
    return Fault("is a device");
  if (Status->getSize() > BytesLeft)
    return Fault("more than " + Twine(MaxOptionsBytes >> 20) +
                 " MiB of options");
  BytesLeft -= Status->getSize();
  auto File = Files.getBufferForFile(Path);
  if (!File)
    return Fault(File.getError().message());
  StringRef Text = (*File)->getBuffer();
  if (Text.contains('\0'))
    return Fault("has a NUL byte; it must be text, and not UTF-16");
  Text.consume_front("\xEF\xBB\xBF");
  return expand(splitWords(Text), Depth + 1);
}

Error Expander::expand(ArrayRef<std::string> Arguments, unsigned Depth) {
  while (!Arguments.empty()) {
    StringRef Argument = Arguments.consume_front();
    Words Paths;
    if (Argument == "--options-file" || Argument == "-optf") {
      if (Arguments.empty())
        return createStringError("'" + Argument + "' needs a value");
      Paths = splitPaths(Arguments.consume_front());
    } else if (Argument.consume_front("--options-file=") ||
               Argument.consume_front("-optf=")) {
      Paths = splitPaths(Argument);
    } else if (Argument.consume_front("@")) {
      Paths = {Argument.str()};
    } else {
      Result.emplace_back(Argument);
      // What follows -Xcompiler and its like is another tool's to read.
      if (Argument.starts_with("-X") && !Argument.contains('=') &&
          !Arguments.empty())
        Result.push_back(Arguments.consume_front());
    }
    for (const std::string &Path : Paths)
      if (Error E = include(Path, Depth))
        return E;
  }
  return Error::success();
}

Expected<Words> cudaclang::expandOptionsFiles(ArrayRef<std::string> Arguments,
                                              vfs::FileSystem &Files) {
  Expander Reader(Files);
  if (Error E = Reader.expand(Arguments, 0))
    return E;
  return std::move(Reader.Result);
}
