//===- Qualifiers.cpp - __host__, __device__, __shared__, __managed__ -----===//
//
// __cudaclang/qualifiers.h expands them to the attributes that are handled
// here.
//
//===----------------------------------------------------------------------===//

#include "ExecutionSpace.h"
#include "TokenRewriter.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;
using namespace cudaclang::dialect;

static void addMark(Decl &D, StringRef Mark) {
  D.addAttr(AnnotateAttr::CreateImplicit(D.getASTContext(), Mark, nullptr, 0));
}

/// Records \p Written on a function. Clang must see both attributes, and both
/// as implicit, or it would match specialisations by them.
template <class Written, class Other>
static void qualify(Decl &D, SourceRange Where) {
  if (!isa<FunctionDecl>(D) || isa<CXXDeductionGuideDecl>(D))
    return;
  D.dropAttr<Written>();
  D.addAttr(Written::CreateImplicit(D.getASTContext(), Where));
  if (!D.hasAttr<Other>())
    D.addAttr(Other::CreateImplicit(D.getASTContext()));
}

static void handleHost(Sema &, Decl &D, SourceRange Where) {
  qualify<CUDAHostAttr, CUDADeviceAttr>(D, Where);
}

static void handleDevice(Sema &S, Decl &D, SourceRange Where) {
  qualify<CUDADeviceAttr, CUDAHostAttr>(D, Where);
  // Beside __shared__ it adds nothing.
  auto *Variable = dyn_cast<VarDecl>(&D);
  if (Variable && Variable->hasGlobalStorage() &&
      !D.hasAttr<CUDASharedAttr>() && !findMark(D, mark::Shared))
    D.addAttr(CUDADeviceAttr::Create(S.Context, Where));
}

static void handleUncheckedDevice(Sema &S, Decl &D, SourceRange Where) {
  handleDevice(S, D, Where);
  if (isa<FunctionDecl>(D))
    addMark(D, mark::Unchecked);
}

static bool mayRunCodeWhenMade(QualType Type) {
  if (Type->isDependentType())
    return true;
  return Type->getBaseElementTypeUnsafe()->isRecordType();
}

static void handleShared(Sema &S, Decl &D, SourceRange Where) {
  auto *Variable = dyn_cast<VarDecl>(&D);
  if (!Variable || isa<ParmVarDecl>(D))
    return;
  const FunctionDecl *Function = S.getCurFunctionDecl(/*AllowLambda=*/true);
  if (Function && spaceOf(*Function) == Space::Host) {
    S.Diag(Where.getBegin(), diag::err_cuda_host_shared)
        << CUDAFunctionTarget::Host;
    return;
  }
  D.dropAttr<CUDADeviceAttr>();
  if (Variable->hasExternalStorage() ||
      !mayRunCodeWhenMade(Variable->getType())) {
    D.addAttr(CUDASharedAttr::Create(S.Context, Where));
    return;
  }
  // nvcc runs no constructor. Until code is made, this is a static variable.
  if (Variable->hasLocalStorage())
    Variable->setStorageClass(SC_Static);
  addMark(D, mark::Shared);
  if (!Function)
    D.addAttr(CUDADeviceAttr::Create(S.Context, Where));
}

static void handleManaged(Sema &S, Decl &D, SourceRange Where) {
  auto *Variable = dyn_cast<VarDecl>(&D);
  if (!Variable || Variable->hasLocalStorage()) {
    S.Diag(Where.getBegin(), diag::err_cuda_nonstatic_constdev);
    return;
  }
  handleDevice(S, D, Where);
  addMark(D, mark::Managed);
}

/// Runs before the initialiser of any local variable is parsed. g++ lets a
/// variable-length array have one and Clang does not, so `T v[n] = {a, b}` is
/// read as `T v = 0, *helper = (fill(v, {a, b}), nullptr)`, with v an int until
/// the helper is declared.
static void handleVariable(Sema &S, Decl &D, SourceRange) {
  auto &Variable = cast<VarDecl>(D);
  StringRef Name = Variable.getIdentifier() ? Variable.getName() : "";
  if (Name.consume_front(ArrayHelperPrefix)) {
    auto *Array = cast<VarDecl>(
        S.LookupSingleName(S.getCurScope(), &S.Context.Idents.get(Name),
                           D.getLocation(), Sema::LookupOrdinaryName));
    Array->setType(Array->getTypeSourceInfo()->getType());
    Array->setInit(nullptr);
    Array->setInitStyle(VarDecl::CInit);
    return;
  }

  if (!Variable.getType()->isVariableArrayType() || Name.empty())
    return;
  QualType Element = S.Context.getBaseElementType(Variable.getType());
  if (!Element->isDependentType() &&
      !Element.isTriviallyCopyableType(S.Context))
    return;
  const SourceManager &Sources = S.getSourceManager();
  std::optional<Token> Next = Lexer::findNextToken(
      Sources.getSpellingLoc(Variable.getEndLoc()), Sources, S.getLangOpts());
  if (Next && Next->isOneOf(tok::equal, tok::l_brace) &&
      rewriteArrayInitializer(S.getPreprocessor(), Name, *Next))
    Variable.setType(S.Context.IntTy);
}

namespace {

struct Handler {
  llvm::StringLiteral Name;
  void (*Apply)(Sema &, Decl &, SourceRange);
};

constexpr Handler Handlers[] = {{"__cudaclang_host", handleHost},
                                {DeviceAttribute, handleDevice},
                                {UncheckedAttribute, handleUncheckedDevice},
                                {"__cudaclang_shared", handleShared},
                                {"__cudaclang_managed", handleManaged},
                                {VariableHook, handleVariable}};

class Qualifier : public ParsedAttrInfo {
public:
  Qualifier() {
    for (const Handler &H : Handlers)
      Names.push_back({AttributeCommonInfo::AS_GNU, H.Name.data()});
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *D,
                                   const ParsedAttr &A) const override {
    for (const Handler &H : Handlers)
      if (A.getAttrName()->getName() == H.Name)
        H.Apply(S, *D, A.getRange());
    return AttributeApplied;
  }

private:
  SmallVector<Spelling> Names;
};

} // namespace

void cudaclang::dialect::registerQualifiers() {
  static ParsedAttrInfoRegistry::Add<Qualifier> Entry("cudaclang", "");
  // Clang fills this list on first use, without a lock.
  [[maybe_unused]] static const auto &Filled = getAttributePluginInstances();
}
