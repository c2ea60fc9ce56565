//===- Printer.h - Diagnostics that give no hint of the layers ------------===//

#ifndef CUDACLANG_LIB_FRONTEND_HEADERCACHE_PRINTER_H
#define CUDACLANG_LIB_FRONTEND_HEADERCACHE_PRINTER_H

#include "clang/Basic/Diagnostic.h"

namespace cudaclang {

inline constexpr llvm::StringLiteral IncludedFrom = "In file included from ";

/// Returns a printer of diagnostics in Clang's format.
std::unique_ptr<clang::DiagnosticConsumer>
createPrinter(llvm::raw_ostream &OS, clang::DiagnosticOptions &Style);

} // namespace cudaclang

#endif // CUDACLANG_LIB_FRONTEND_HEADERCACHE_PRINTER_H
