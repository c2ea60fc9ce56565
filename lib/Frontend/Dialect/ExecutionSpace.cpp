//===- ExecutionSpace.cpp - Where each function may run -------------------===//

#include "ExecutionSpace.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace cudaclang::dialect;

const AnnotateAttr *cudaclang::dialect::findMark(const Decl &D,
                                                 StringRef Mark) {
  for (const AnnotateAttr *A : D.specific_attrs<AnnotateAttr>())
    if (A->getAnnotation().starts_with(Mark))
      return A;
  return nullptr;
}

namespace {

/// What the declarations of one function say.
struct Written {
  bool Host = false;
  bool Device = false;

  void add(const FunctionDecl &F, bool WithInherited) {
    for (const Attr *A : F.attrs()) {
      if (!isa<CUDAHostAttr, CUDADeviceAttr>(A) ||
          A->getLocation().isInvalid() || (A->isInherited() && !WithInherited))
        continue;
      (isa<CUDAHostAttr>(A) ? Host : Device) = true;
    }
  }
};

} // namespace

static Written qualifiersOf(const FunctionDecl &F) {
  Written Found;
  if (F.getTemplateSpecializationKindForInstantiation() ==
      TSK_ExplicitSpecialization) {
    // The first declaration is a copy of the template's, which counts only if
    // the specialisation says nothing.
    for (const FunctionDecl *D : F.redecls())
      if (!D->isFirstDecl())
        Found.add(*D, /*WithInherited=*/false);
    if (!Found.Host && !Found.Device) {
      Found = {};
      Found.add(*F.getFirstDecl(), /*WithInherited=*/true);
    }
    return Found;
  }
  const FunctionDecl *Pattern =
      F.getTemplateInstantiationPattern(/*ForDefinition=*/false);
  for (const FunctionDecl *D : (Pattern ? Pattern : &F)->redecls())
    Found.add(*D, /*WithInherited=*/true);
  return Found;
}

bool cudaclang::dialect::saysDevice(const FunctionDecl &F) {
  Written Own;
  Own.add(F, /*WithInherited=*/false);
  return Own.Device;
}

/// Whether \p F is in the C library or is an operator new or delete.
static bool isLibraryFunction(const FunctionDecl &F) {
  return (F.isExternC() || F.isReplaceableGlobalAllocationFunction()) &&
         F.getASTContext().getSourceManager().isInSystemHeader(
             F.getFirstDecl()->getLocation());
}

/// Whether \p F is one of <cmath>'s overloads, which nvcc has on both sides.
static bool isStandardMath(const FunctionDecl &F) {
  if (!F.isInlined() || !F.isInStdNamespace())
    return false;
  StringRef File = F.getASTContext().getSourceManager().getFilename(
      F.getFirstDecl()->getLocation());
  return File.ends_with("/cmath") || File.ends_with("/std_abs.h");
}

Space cudaclang::dialect::spaceOf(const FunctionDecl &F) {
  if (F.hasAttr<CUDAGlobalAttr>())
    return Space::Kernel;
  // nvcc ignores the qualifiers of a function defaulted where first declared.
  if (F.isImplicit() || F.getFirstDecl()->isDefaulted())
    return Space::Caller;

  Written Found = qualifiersOf(F);
  if (Found.Device && isLibraryFunction(F)) {
    // A definition of sqrt, say, that is not for the device leaves it the
    // builtin.
    const FunctionDecl *Definition = F.getDefinition();
    if (Found.Host && Definition && !saysDevice(*Definition))
      return Space::Host;
    Found.Host |= !saysDevice(*F.getFirstDecl());
  }
  if (Found.Device)
    return Found.Host ? Space::Both : Space::Device;
  if (F.isConstexpr() || isStandardMath(F))
    return Space::Caller;
  if (Found.Host)
    return Space::Host;
  if (isLambdaCallOperator(&F))
    return Space::Caller;
  // The members of a local class go with the function around it.
  const auto *Outer =
      dyn_cast_or_null<FunctionDecl>(F.getParentFunctionOrMethod());
  return Outer && isa<CXXMethodDecl>(F) && spaceOf(*Outer) != Space::Host
             ? Space::Caller
             : Space::Host;
}
