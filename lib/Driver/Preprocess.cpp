//===- Preprocess.cpp - The jobs of -E and -M for a CUDA file -------------===//

#include "Preprocess.h"
#include "cudaclang/Support/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"

using namespace llvm;
using namespace cudaclang;

PreprocessedUnit::PreprocessedUnit(Workspace &Work, const Input &Source,
                                   const FrontendOptions &Frontend)
    : Readings(Work.S.Code.size() + 1) {
  for (size_t I = 0; I < Readings.size(); ++I) {
    Side Which = I < Work.S.Code.size() ? Side::Device : Side::Host;
    FrontendOptions Options = Frontend;
    Options.Input = Source.Path;
    Options.Arch = Work.S.Code[Which == Side::Host ? I - 1 : I].Arch;
    Work.Jobs.add(
        {"Preprocess",
         "[preprocess] " + quoteForShell(Source.Path) +
             (Which == Side::Host ? "" : " for " + virtualName(Options.Arch)),
         {},
         [Options, Which, &Into = Readings[I]](raw_ostream &Log) {
           raw_string_ostream Text(Into.Text);
           return preprocess(Options, Which, Text, Log).moveInto(Into.Files);
         }});
  }
}

std::string PreprocessedUnit::text() const {
  std::string Text = Readings.front().Text;
  raw_string_ostream OS(Text);
  StringSet<> Marked;
  for (const Dependency &File : Readings.front().Files)
    Marked.insert(File.Path);
  BLAKE3 Hash;
  for (const Reading &Other : drop_begin(Readings)) {
    Hash.update(Other.Text);
    for (const Dependency &File : Other.Files) {
      if (!Marked.insert(File.Path).second)
        continue;
      OS << "# 1 \"";
      OS.write_escaped(File.Path) << (File.IsSystem ? "\" 3\n" : "\"\n");
    }
  }
  OS << "#pragma cudaclang other_sides \"" << toHex(Hash.final<16>()) << "\"\n";
  return Text;
}

std::vector<Dependency> PreprocessedUnit::dependencies() const {
  std::vector<Dependency> All;
  for (const Reading &Side : Readings)
    append_range(All, Side.Files);
  return All;
}
