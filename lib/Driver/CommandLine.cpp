//===- CommandLine.cpp - The arguments, matched against the option table --===//

#include "CommandLine.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace llvm::opt;
using namespace cudaclang;

#define OPTTABLE_STR_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_STR_TABLE_CODE

#define OPTTABLE_PREFIXES_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_PREFIXES_TABLE_CODE

static constexpr OptTable::Info InfoTable[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

static const OptTable &optionTable() {
  static const struct Table : GenericOptTable {
    Table() : GenericOptTable(OptionStrTable, OptionPrefixesTable, InfoTable) {}
  } Instance;
  return Instance;
}

static Error refuseUnknown(StringRef Spelling) {
  std::string Nearest, Advice;
  unsigned Distance = optionTable().findNearest(Spelling, Nearest, Visibility(),
                                                /*MinimumLength=*/2);
  if (Distance <= (Spelling.size() > 7 ? 2 : 1))
    Advice = "did you mean '" + Nearest + "'?";
  else if (Spelling.starts_with("-Wl,"))
    Advice = "did you mean '-Xlinker " + Spelling.drop_front(4).str() + "'?";
  else
    Advice =
        "if it is for host code, write '-Xcompiler " + Spelling.str() + "'";
  return createStringError("unknown option '" + Spelling + "'; " + Advice);
}

Expected<CommandLine> CommandLine::parse(const Words &Arguments) {
  Words All =
      splitWords(sys::Process::GetEnv("NVCC_PREPEND_FLAGS").value_or(""));
  All += Arguments;
  All += splitWords(sys::Process::GetEnv("NVCC_APPEND_FLAGS").value_or(""));
  CommandLine Line;
  if (Error E = expandOptionsFiles(All, *vfs::getRealFileSystem())
                    .moveInto(Line.Text))
    return E;

  std::vector<const char *> Argv;
  for (const std::string &Word : Line.Text)
    Argv.push_back(Word.c_str());
  unsigned MissingAt, Missing;
  Line.Args = optionTable().ParseArgs(Argv, MissingAt, Missing);
  if (Missing)
    return createStringError("'" + Line.Text[MissingAt] + "' needs a value");
  if (const Arg *A = Line.Args.getLastArg(OPT_Unsupported))
    return createStringError("'" + Line.Text[A->getIndex()] +
                             "' is not supported");
  if (!Line.Args.hasArg(OPT_forward_to_compiler, OPT_forward_to_linker))
    for (const Arg *A : Line.Args.filtered(OPT_UNKNOWN))
      return refuseUnknown(A->getValue());
  return Line;
}

void CommandLine::printHelp(raw_ostream &OS) {
  optionTable().printHelp(OS, "cudaclang [options] files...",
                          "A CUDA compiler that takes nvcc's command line");
}
