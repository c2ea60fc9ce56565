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

/// Records a qualifier on a function. It passes for implicit, or Clang would
/// match specialisations by it.
template <class Written> static void qualify(Decl &D, SourceRange Where) {
  if (isa<FunctionDecl>(D) && !isa<CXXDeductionGuideDecl>(D))
    D.addAttr(Written::CreateImplicit(D.getASTContext(), Where));
}

static void handleHost(Sema &, Decl &D, SourceRange Where) {
  qualify<CUDAHostAttr>(D, Where);
}

static void handleDevice(Sema &S, Decl &D, SourceRange Where) {
  qualify<CUDADeviceAttr>(D, Where);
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
static void handleVariable(Sema &S, VarDecl &Variable) {
  StringRef Name = Variable.getIdentifier() ? Variable.getName() : "";
  if (Name.consume_front(ArrayHelperPrefix)) {
    auto *Array = cast<VarDecl>(
        S.LookupSingleName(S.getCurScope(), &S.Context.Idents.get(Name),
                           Variable.getLocation(), Sema::LookupOrdinaryName));
    Array->setType(Array->getTypeSourceInfo()->getType());
    Array->setInit(nullptr);
    Array->setInitStyle(VarDecl::CInit);
    S.ActOnUninitializedDecl(Array);
    return;
  }

  if (!Variable.getType()->isVariableArrayType() || Name.empty())
    return;
  const SourceManager &Sources = S.getSourceManager();
  std::optional<Token> Next = Lexer::findNextToken(
      Sources.getSpellingLoc(Variable.getEndLoc()), Sources, S.getLangOpts());
  if (Next && Next->isOneOf(tok::equal, tok::l_brace) &&
      rewriteArrayInitializer(S.getPreprocessor(), Name, *Next))
    Variable.setType(S.Context.IntTy);
}

/// Whether \p F specialises a kernel, which it need not call __global__.
static bool specializesKernel(const FunctionDecl &F) {
  if (F.getNumTemplateParameterLists() == 0 || isa<CXXMethodDecl>(F) ||
      F.getDescribedFunctionTemplate())
    return false;
  DeclContextLookupResult Earlier = F.getDeclContext()->lookup(F.getDeclName());
  return !Earlier.empty() && llvm::all_of(Earlier, [](const NamedDecl *D) {
    return D->getAsFunction() && D->getAsFunction()->hasAttr<CUDAGlobalAttr>();
  });
}

/// Makes Clang take \p F for a function of both sides.
static void handleFunction(Sema &S, FunctionDecl &F) {
  if (specializesKernel(F) && !F.hasAttr<CUDAGlobalAttr>())
    F.addAttr(CUDAGlobalAttr::Create(S.Context, F.getLocation()));
  // Headers declare some of the host's builtins, like _mm_pause, again.
  bool IsBuiltin = F.getIdentifier() && S.Context.BuiltinInfo.isTSBuiltin(
                                            F.getIdentifier()->getBuiltinID());
  if (IsBuiltin || F.hasAttr<CUDAGlobalAttr>() || isa<CXXDeductionGuideDecl>(F))
    return;
  if (!F.hasAttr<CUDAHostAttr>())
    F.addAttr(CUDAHostAttr::CreateImplicit(S.Context));
  if (!F.hasAttr<CUDADeviceAttr>())
    F.addAttr(CUDADeviceAttr::CreateImplicit(S.Context));
}

static void handleDeclaration(Sema &S, Decl &D, SourceRange) {
  if (auto *F = dyn_cast<FunctionDecl>(&D))
    handleFunction(S, *F);
  else
    handleVariable(S, cast<VarDecl>(D));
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
                                {DeclarationHook, handleDeclaration}};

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
