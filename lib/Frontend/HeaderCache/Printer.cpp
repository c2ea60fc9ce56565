//===- Printer.cpp - Diagnostics that give no hint of the layers ----------===//

#include "Printer.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"

using namespace clang;

namespace {

/// Clang pretends that each layer is included by the next, and the last by the
/// main file. This leaves those steps out of "In file included from".
class LayerHidingPrinter : public DiagnosticConsumer {
public:
  LayerHidingPrinter(raw_ostream &OS, DiagnosticOptions &Style)
      : OS(OS), Printer(Stream, Style) {
    Stream.enable_colors(Style.ShowColors);
  }

private:
  void BeginSourceFile(const LangOptions &Language,
                       const Preprocessor *PP) override {
    Printer.BeginSourceFile(Language, PP);
  }

  void EndSourceFile() override { Printer.EndSourceFile(); }

  static unsigned countPretendedSteps(const Diagnostic &Info) {
    const SourceManager &Sources = Info.getSourceManager();
    unsigned Steps = 0;
    for (FileID File =
             Sources.getFileID(Sources.getFileLoc(Info.getLocation()));
         Sources.isLoadedFileID(File);) {
      auto [Includer, Offset] = Sources.getDecomposedIncludedLoc(File);
      // No real #include names its file in the first byte of another.
      Steps += Includer.isValid() && Offset == 0;
      File = Includer;
    }
    return Steps;
  }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    Printer.HandleDiagnostic(Level, Info);
    StringRef Rest = Text;
    if (Rest.starts_with(cudaclang::IncludedFrom))
      for (unsigned Steps = countPretendedSteps(Info); Steps; --Steps)
        Rest = Rest.split('\n').second;
    OS << Rest;
    Text.clear();
  }

  raw_ostream &OS;
  std::string Text;
  llvm::raw_string_ostream Stream{Text};
  TextDiagnosticPrinter Printer;
};

} // namespace

std::unique_ptr<DiagnosticConsumer>
cudaclang::createPrinter(raw_ostream &OS, DiagnosticOptions &Style) {
  return std::make_unique<LayerHidingPrinter>(OS, Style);
}
