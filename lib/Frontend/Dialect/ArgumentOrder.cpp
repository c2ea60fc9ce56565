//===- ArgumentOrder.cpp - Evaluate the host's arguments as g++ does ------===//

#include "ArgumentOrder.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

/// The arguments of \p Node, if it is a call that leaves their order open.
static MutableArrayRef<Expr *> unorderedArguments(Stmt &Node,
                                                  const ASTContext &Context) {
  if (auto *Construct = dyn_cast<CXXConstructExpr>(&Node);
      Construct && !Construct->isListInitialization())
    return {Construct->getArgs(), Construct->getNumArgs()};
  auto *Call = dyn_cast<CallExpr>(&Node);
  if (!Call || isa<CXXOperatorCallExpr, CUDAKernelCallExpr>(Call) ||
      Call->getCallee()->HasSideEffects(Context))
    return {};
  // The compiler's own builtins may not evaluate an argument at all.
  unsigned Builtin = Call->getBuiltinCallee();
  if (Builtin && !Context.BuiltinInfo.isPredefinedLibFunction(Builtin))
    return {};
  return {Call->getArgs(), Call->getNumArgs()};
}

/// Returns \p Node, or an expression that binds its arguments and then is it.
static Stmt *reorder(Stmt &Node, const ASTContext &Context) {
  MutableArrayRef<Expr *> Arguments = unorderedArguments(Node, Context);
  if (Arguments.size() < 2)
    return &Node;
  SmallVector<Expr **, 4> Active;
  for (Expr *&Argument : llvm::reverse(Arguments))
    if (isa<OpaqueValueExpr>(Argument) ||
        ((Argument->isGLValue() || Argument->getType()->isScalarType()) &&
         Argument->HasSideEffects(Context)))
      Active.push_back(&Argument);
  if (Active.size() < 2)
    return &Node;

  SmallVector<Expr *, 4> Steps;
  for (Expr **Place : Active) {
    Expr *Source = *Place;
    // Two instantiations of a template may share one call.
    if (!isa<OpaqueValueExpr>(Source))
      *Place = new (Context) OpaqueValueExpr(
          Source->getExprLoc(), Source->getType(), Source->getValueKind(),
          Source->getObjectKind(), Source);
    Steps.push_back(*Place);
  }
  Steps.push_back(cast<Expr>(&Node));
  return PseudoObjectExpr::Create(Context, Steps.back(), Steps,
                                  Steps.size() - 1);
}

static void reorderBelow(Stmt &Node, const ASTContext &Context) {
  // A lambda's body is a function of its own, and the other is our own work.
  if (isa<LambdaExpr, PseudoObjectExpr>(Node))
    return;
  for (Stmt *&Child : Node.children())
    if (Child) {
      reorderBelow(*Child, Context);
      Child = reorder(*Child, Context);
    }
}

void cudaclang::dialect::reverseArguments(FunctionDecl &F) {
  reorderBelow(*F.getBody(), F.getASTContext());
}
