//===- Commands.h - Command lines for the toolkit and the host compiler ---===//

#ifndef CUDACLANG_LIB_DRIVER_COMMANDS_H
#define CUDACLANG_LIB_DRIVER_COMMANDS_H

#include "Settings.h"

namespace cudaclang {

/// One part of a fat binary.
struct Image {
  bool IsPTX;
  std::string Arch;
  std::string Path;
};

Words ptxasCommand(const Settings &S, llvm::StringRef Machine,
                   llvm::StringRef PTX, llvm::StringRef Cubin);

/// All the files are intermediate ones, and the command runs in their folder,
/// since it cannot take every path. \p Source names the code for debuggers. It
/// is empty for linked code.
Words fatbinaryCommand(const Settings &S, llvm::ArrayRef<Image> Images,
                       llvm::StringRef Source, llvm::StringRef Fatbin);

/// \p ModuleList gets the names of the modules that were linked.
Words nvlinkCommand(const Settings &S, llvm::StringRef Machine,
                    const Words &Inputs, llvm::StringRef ModuleList,
                    llvm::StringRef Cubin);

/// Compiles a C or C++ file; the caller says to what.
Words hostCompileCommand(const Settings &S, const Input &Source);

Words hostLinkCommand(const Settings &S, const Words &Inputs,
                      llvm::StringRef Output);

/// The -L flags and the -I flags for the toolkit.
Words toolkitLibraryFlags(const Toolkit &Cuda);
Words toolkitIncludeFlags(const Toolkit &Cuda);
Words toolkitSystemIncludeFlags(const Toolkit &Cuda);

/// The folder of the GCC whose C++ library \p HostCompiler uses.
llvm::Expected<std::string> findHostLibrary(llvm::StringRef HostCompiler);

} // namespace cudaclang

#endif // CUDACLANG_LIB_DRIVER_COMMANDS_H
