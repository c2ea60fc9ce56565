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
  /// One of them says nothing, which to nvcc means __host__.
  bool Bare = false;

  void add(const FunctionDecl &F, bool WithInherited) {
    bool Any = false;
    for (const Attr *A : F.attrs()) {
      if (!isa<CUDAHostAttr, CUDADeviceAttr>(A) ||
          A->getLocation().isInvalid() || (A->isInherited() && !WithInherited))
        continue;
      (isa<CUDAHostAttr>(A) ? Host : Device) = true;
      Any = true;
    }
    Bare |= !Any && !F.isImplicit() && !F.getFriendObjectKind();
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

/// Whether \p F is the host's own version of something like sqrt or operator
/// new, which the toolkit had declared for both sides.
static bool replacesBuiltin(const FunctionDecl &F) {
  const FunctionDecl *Definition = nullptr;
  if (!(F.isExternC() || F.isReplaceableGlobalAllocationFunction()) ||
      !F.hasBody(Definition))
    return false;
  Written Own;
  Own.add(*Definition, /*WithInherited=*/false);
  return !Own.Device && F.getASTContext().getSourceManager().isInSystemHeader(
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
  if (Found.Device && !Found.Host && !Found.Bare)
    return Space::Device;
  if (Found.Device)
    return replacesBuiltin(F) ? Space::Host : Space::Both;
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
