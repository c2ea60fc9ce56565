//===- Depfile.cpp - Rules for make and Ninja -----------------------------===//

#include "Depfile.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace cudaclang;

static std::string escapeForMake(StringRef Path) {
  std::string Escaped;
  for (auto [Index, C] : enumerate(Path)) {
    // Backslashes are special only before a blank.
    if (C == ' ' || C == '\t')
      Escaped.append(Index - Path.take_front(Index).rtrim('\\').size() + 1,
                     '\\');
    else if (C == '#')
      Escaped += '\\';
    else if (C == '$')
      Escaped += '$';
    Escaped += C;
  }
  return Escaped;
}

std::string cudaclang::formatRule(const RuleOptions &Options, StringRef Target,
                                  ArrayRef<Dependency> Files) {
  SetVector<StringRef> Paths;
  for (const Dependency &File : Files)
    if (Options.SystemHeaders || !File.IsSystem)
      Paths.insert(File.Path);

  // As with nvcc and GCC, the text of -MT is in make's syntax already.
  std::string Rule = Options.Targets.empty() ? escapeForMake(Target)
                                             : join(Options.Targets, " ");
  Rule += ": " + join(map_range(Paths, escapeForMake), " \\\n  ") + "\n";
  if (Options.PhonyHeaders)
    for (StringRef Header : drop_begin(Paths))
      Rule += "\n" + escapeForMake(Header) + ":\n";
  return Rule;
}
