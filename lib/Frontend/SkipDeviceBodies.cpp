//===- SkipDeviceBodies.cpp - Spare the host libraries' device code -------===//

#include "SkipDeviceBodies.h"
#include "Dialect/ExecutionSpace.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;
using namespace cudaclang::dialect;

namespace {

class DeviceBodySkipper : public ASTConsumer {
  bool shouldSkipFunctionBody(Decl *D) override {
    FunctionDecl *F = D->getAsFunction();
    if (!F || !F->getASTContext().getSourceManager().isInSystemHeader(
                  F->getLocation()))
      return false;
    Space Where = spaceOf(*F);
    return Where == Space::Device ||
           (Where == Space::Kernel && F->isDependentContext());
  }

  /// An instantiation of a skipped kernel needs some body to get a launch stub.
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      if (auto *F = dyn_cast<FunctionDecl>(D);
          F && F->hasSkippedBody() && spaceOf(*F) == Space::Kernel) {
        F->setHasSkippedBody(false);
        F->setBody(CompoundStmt::Create(F->getASTContext(), {}, {},
                                        F->getLocation(), F->getLocation()));
      }
    return true;
  }
};

} // namespace

std::unique_ptr<ASTConsumer>
cudaclang::createDeviceBodySkipper(CompilerInstance &Compiler) {
  Compiler.getFrontendOpts().SkipFunctionBodies = true;
  // What only a library's kernel calls now looks unused.
  Compiler.getDiagnostics().setSeverityForGroup(
      diag::Flavor::WarningOrError, "unused-function", diag::Severity::Ignored);
  return std::make_unique<DeviceBodySkipper>();
}
