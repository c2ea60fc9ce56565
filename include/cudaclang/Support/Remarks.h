//===- Remarks.h - LLVM's diagnostics, and the report of --explain --------===//
//
// The one part of this library that needs LLVM's IR.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_SUPPORT_REMARKS_H
#define CUDACLANG_SUPPORT_REMARKS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace llvm {
class DiagnosticInfoOptimizationBase;
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace cudaclang {

/// A function attribute whose value is the symbol of the kernel that this one
/// was copied from. Remarks on the copy are reported under that kernel.
inline constexpr llvm::StringLiteral VariantOfAttribute =
    "cudaclang-variant-of";

/// What our passes did and declined, by kernel and source line. An
/// OptimizationRemark is "done", a Missed one "declined", an Analysis one a
/// "note". Only passes whose name starts with "cudaclang-" count.
class Explanation {
public:
  /// Lists the kernels of \p M even if no pass remarks on them.
  void addKernels(const llvm::Module &M);
  void add(const llvm::DiagnosticInfoOptimizationBase &Remark);
  /// Adds the remarks of \p Other, which may be for another architecture.
  void merge(const Explanation &Other);
  void print(llvm::raw_ostream &OS) const;

private:
  struct Line {
    std::string File;
    unsigned Number;
    llvm::StringRef Verdict;
    std::string Text;
    bool operator==(const Line &Other) const {
      return std::tie(File, Number, Verdict, Text) ==
             std::tie(Other.File, Other.Number, Other.Verdict, Other.Text);
    }
  };
  struct Section {
    bool IsKernel = false;
    std::string File;
    unsigned Number = 0;
    std::vector<Line> Lines;
    void add(const Line &New);
  };
  Section &sectionOf(const llvm::Function &F);

  /// By symbol.
  std::map<std::string, Section> Sections;
};

/// Makes \p Context print its errors and warnings to \p OS, rather than exit on
/// the first error, and collect remarks in \p Report if that is given. Both
/// must outlive the work done in the context.
void handleDiagnostics(llvm::LLVMContext &Context, llvm::raw_ostream &OS,
                       Explanation *Report = nullptr);

/// A ReportedError if \p Context has had an error since handleDiagnostics.
llvm::Error checkDiagnostics(const llvm::LLVMContext &Context);

} // namespace cudaclang

#endif // CUDACLANG_SUPPORT_REMARKS_H
