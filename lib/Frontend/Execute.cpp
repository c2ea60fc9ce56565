//===- Execute.cpp - Running Clang once -----------------------------------===//

#include "Execute.h"
#include "Dialect/Dialect.h"
#include "MarkRestrict.h"
#include "SkipDeviceBodies.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Frontend/Utils.h"

using namespace llvm;
using namespace cudaclang;

namespace {

class DependencyList : public clang::DependencyCollector {
public:
  explicit DependencyList(std::vector<Dependency> &Files) : Files(Files) {
    for (const Dependency &File : Files)
      addDependency(File.Path);
  }

  bool needSystemDependencies() override { return true; }

  /// What precompiled headers depend on is known without reading them.
  void attachToASTReader(clang::ASTReader &) override {}

  void maybeAddDependency(StringRef Path, bool FromModule, bool IsSystem,
                          bool IsModuleFile, bool IsMissing) override {
    Path = sys::path::remove_leading_dotslash(Path);
    if (sawDependency(Path, FromModule, IsSystem, IsModuleFile, IsMissing) &&
        !IsMissing && addDependency(Path))
      Files.push_back({Path.str(), IsSystem});
  }

private:
  std::vector<Dependency> &Files;
};

} // namespace

bool cudaclang::execute(clang::FrontendAction &Action,
                        std::shared_ptr<clang::CompilerInvocation> Invocation,
                        IntrusiveRefCntPtr<vfs::FileSystem> Files,
                        std::unique_ptr<clang::DiagnosticConsumer> Diagnostics,
                        std::vector<Dependency> &Dependencies) {
  clang::CompilerInstance Compiler(std::move(Invocation));
  Compiler.setVirtualFileSystem(std::move(Files));
  Compiler.createDiagnostics(Diagnostics.release());
  Compiler.setVerboseOutputStream(std::make_unique<raw_null_ostream>());
  Compiler.addDependencyCollector(
      std::make_shared<DependencyList>(Dependencies));
  return Compiler.ExecuteAction(Action) &&
         !Compiler.getDiagnostics().hasErrorOccurred();
}

std::unique_ptr<clang::ASTConsumer>
ParseAction::CreateASTConsumer(clang::CompilerInstance &Compiler, StringRef) {
  ConsumerList Consumers;
  dialect::addConsumers(Options, Which, Compiler, Consumers);
  Consumers.push_back(Which == Side::Device
                          ? createRestrictAnnotator()
                          : createDeviceBodySkipper(Compiler));
  addConsumers(Compiler, Consumers);
  return std::make_unique<clang::MultiplexConsumer>(std::move(Consumers));
}
