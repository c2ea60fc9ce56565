//===- LayerChain.h - The precompiled start of a translation unit ---------===//
//
// Up to three precompiled headers, each built on the one before, stand for the
// start of a file: the implicit CUDA headers, the system headers that the file
// includes first, and the rest of its leading includes.
//
// A file is always compiled on its layers. With the cache cold or off they are
// built first and used from memory, so the state of the cache cannot show in
// the output.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_LIB_FRONTEND_HEADERCACHE_LAYERCHAIN_H
#define CUDACLANG_LIB_FRONTEND_HEADERCACHE_LAYERCHAIN_H

#include "Layer.h"
#include "Preamble.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace cudaclang {

class LayerChain {
public:
  /// Loads or builds as many layers as can stand for the start of \p Source.
  static LayerChain forSource(llvm::StringRef Source,
                              const FrontendOptions &Options, Side Which,
                              const clang::CompilerInvocation &Invocation);

  /// Returns a copy of \p Invocation that starts from these layers.
  std::shared_ptr<clang::CompilerInvocation>
  startFrom(const clang::CompilerInvocation &Invocation) const;

  /// Returns \p Base with the images added, for such an invocation to run on.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
  addImagesTo(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base) const;

  /// Makes a compiler that has loaded the layers carry on as if it had parsed
  /// its main file up to where they end.
  void resume(clang::CompilerInstance &Compiler) const;

  /// Prints what the headers in the layers had to be warned about, as if the
  /// file \p Input had just included them.
  void printWarnings(llvm::StringRef Input, llvm::raw_ostream &OS) const;

  /// Appends the headers that the layers stand for.
  void addDependencies(std::vector<Dependency> &Dependencies) const;

private:
  struct Link {
    Preamble Source;
    /// What Contents points into.
    std::unique_ptr<llvm::MemoryBuffer> Entry;
    Layer Contents;
  };

  std::vector<Link> Links;
};

} // namespace cudaclang

#endif // CUDACLANG_LIB_FRONTEND_HEADERCACHE_LAYERCHAIN_H
