//===- Remarks.cpp - LLVM's diagnostics, and the report of --explain ------===//

#include "cudaclang/Support/Remarks.h"
#include "cudaclang/Support/Diagnostics.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace cudaclang;

void Explanation::Section::add(const Line &New) {
  if (!is_contained(Lines, New))
    Lines.push_back(New);
}

Explanation::Section &Explanation::sectionOf(const Function &F) {
  StringRef Original = F.getFnAttribute(VariantOfAttribute).getValueAsString();
  Section &Found = Sections[(Original.empty() ? F.getName() : Original).str()];
  Found.IsKernel |= F.getCallingConv() == CallingConv::PTX_Kernel;
  if (const DISubprogram *Source = F.getSubprogram()) {
    Found.File = Source->getFilename();
    Found.Number = Source->getLine();
  }
  return Found;
}

void Explanation::addKernels(const Module &M) {
  for (const Function &F : M)
    if (!F.isDeclaration() && F.getCallingConv() == CallingConv::PTX_Kernel)
      sectionOf(F);
}

void Explanation::add(const DiagnosticInfoOptimizationBase &Remark) {
  Section &Where = sectionOf(Remark.getFunction());
  Line New = {Where.File, Where.Number,
              Remark.isPassed()   ? "done"
              : Remark.isMissed() ? "declined"
                                  : "note",
              Remark.getMsg()};
  if (DiagnosticLocation Place = Remark.getLocation();
      Place.isValid() && Place.getLine()) {
    New.File = Place.getRelativePath();
    New.Number = Place.getLine();
  }
  Where.add(New);
}

void Explanation::merge(const Explanation &Other) {
  for (const auto &[Symbol, Theirs] : Other.Sections)
    if (auto [Ours, IsNew] = Sections.try_emplace(Symbol, Theirs); !IsNew)
      for (const Line &Remark : Theirs.Lines)
        Ours->second.add(Remark);
}

void Explanation::print(raw_ostream &OS) const {
  std::vector<std::pair<std::string, Section>> Ordered(Sections.begin(),
                                                       Sections.end());
  stable_sort(Ordered, [](const auto &A, const auto &B) {
    return std::tie(A.second.File, A.second.Number) <
           std::tie(B.second.File, B.second.Number);
  });
  for (auto &[Symbol, Function] : Ordered) {
    WithColor(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true)
        << (Function.IsKernel ? "kernel " : "function ") << demangle(Symbol);
    if (Function.Number)
      OS << " at " << Function.File << ':' << Function.Number;
    OS << '\n';
    // The function's own file comes before those it inlines from.
    auto Key = [Home = StringRef(Function.File)](const Line &Remark) {
      return std::tuple(Remark.File != Home, StringRef(Remark.File),
                        Remark.Number);
    };
    stable_sort(Function.Lines,
                [&](const Line &A, const Line &B) { return Key(A) < Key(B); });
    for (const Line &Remark : Function.Lines) {
      OS << "  ";
      if (Remark.Number)
        OS << Remark.File << ':' << Remark.Number << ": ";
      WithColor(OS, Remark.Verdict == "done" ? raw_ostream::GREEN
                                             : raw_ostream::YELLOW)
          << Remark.Verdict << ": ";
      OS << Remark.Text << '\n';
    }
    if (Function.Lines.empty())
      OS << "  nothing to report\n";
  }
}

namespace {
class Handler : public DiagnosticHandler {
public:
  Handler(raw_ostream &OS, Explanation *Report) : OS(OS), Report(Report) {}

  // The base class answers for LLVM's own -pass-remarks options.
  bool isAnyRemarkEnabled() const override {
    return Report || DiagnosticHandler::isAnyRemarkEnabled();
  }
  bool isPassedOptRemarkEnabled(StringRef Pass) const override {
    return collects(Pass) || DiagnosticHandler::isPassedOptRemarkEnabled(Pass);
  }
  bool isMissedOptRemarkEnabled(StringRef Pass) const override {
    return collects(Pass) || DiagnosticHandler::isMissedOptRemarkEnabled(Pass);
  }
  bool isAnalysisRemarkEnabled(StringRef Pass) const override {
    return collects(Pass) || DiagnosticHandler::isAnalysisRemarkEnabled(Pass);
  }

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info)) {
      // LLVM prints what its options ask for. It would also warn that a loop
      // was not unrolled as a pragma asked, which nvcc does not.
      if (!collects(Remark->getPassName()))
        return Info.getSeverity() != DS_Remark ||
               !DiagnosticHandler::isAnyRemarkEnabled();
      Report->add(*Remark);
    } else if (Info.getSeverity() == DS_Error) {
      WithColor::error(OS, toolName()) << describe(Info) << '\n';
    } else if (Info.getSeverity() == DS_Warning) {
      reportWarning(describe(Info), OS);
    }
    return true;
  }

private:
  bool collects(StringRef Pass) const {
    return Report && Pass.starts_with("cudaclang-");
  }

  static std::string describe(const DiagnosticInfo &Info) {
    if (const auto *Refusal = dyn_cast<DiagnosticInfoUnsupported>(&Info))
      return ((Refusal->isLocationAvailable() ? Refusal->getLocationStr() + ": "
                                              : "") +
              "in " + demangle(Refusal->getFunction().getName()) + ": " +
              Refusal->getMessage())
          .str();
    std::string Text;
    raw_string_ostream Stream(Text);
    DiagnosticPrinterRawOStream Printer(Stream);
    Info.print(Printer);
    return StringRef(Text).rtrim().str();
  }

  raw_ostream &OS;
  Explanation *Report;
};
} // namespace

void cudaclang::handleDiagnostics(LLVMContext &Context, raw_ostream &OS,
                                  Explanation *Report) {
  Context.setDiagnosticHandler(std::make_unique<Handler>(OS, Report));
}

Error cudaclang::checkDiagnostics(const LLVMContext &Context) {
  if (Context.getDiagHandlerPtr()->HasErrors)
    return make_error<ReportedError>();
  return Error::success();
}
