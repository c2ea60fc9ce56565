//===- LegalizeNames.cpp - Names that PTX accepts -------------------------===//

#include "cudaclang/Transforms/Prepare/LegalizeNames.h"
#include "cudaclang/Analysis/NVPTX.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace cudaclang;

/// An identifier is [a-zA-Z][a-zA-Z0-9_$]* or [_$][a-zA-Z0-9_$]+.
static std::string legalForm(StringRef Name) {
  std::string Legal = GlobalValue::dropLLVMManglingEscape(Name).str();
  for (char &C : Legal)
    if (!isAlnum(C) && C != '$')
      C = '_';
  if (Legal.empty())
    return "__unnamed";
  bool NeedsPrefix =
      isDigit(Legal[0]) || Legal == "_" || Legal == "$" || Legal == "WARP_SZ";
  return NeedsPrefix ? "_" + Legal : Legal;
}

PreservedAnalyses LegalizeNamesPass::run(Module &M, ModuleAnalysisManager &) {
  StringMap<unsigned> Numbers;
  for (GlobalValue &Symbol : M.global_values()) {
    std::string Old = Symbol.getName().str(), Legal = legalForm(Old);
    // The back end mends all but the first character of a private name.
    bool IsMended =
        Symbol.hasLocalLinkage() && Legal.size() == Old.size() &&
        !(isa<Function>(Symbol) && isKernel(cast<Function>(Symbol)));
    if (Legal == Old || IsMended || StringRef(Old).starts_with("llvm."))
      continue;
    std::string Free = Legal;
    while (M.getNamedValue(Free))
      Free = Legal + "_" + utostr(++Numbers[Legal]);
    Symbol.setName(Free);

    if (auto *F = dyn_cast<Function>(&Symbol);
        F && isKernel(*F) && !F->isDeclaration())
      OptimizationRemarkEmitter(F).emit([&] {
        return OptimizationRemarkAnalysis("cudaclang-legalize-names", "Renamed",
                                          F)
               << "'" << Old << "' is named '" << Free << "' in PTX";
      });
  }
  return PreservedAnalyses::all();
}
