//===- Parsing.cpp - What the dialect does while Clang parses -------------===//
//
// Clang defers its complaints about a body (a throw on the device, a PTX
// constraint on the host) while the function may never be emitted, and makes
// them at once if it has external linkage. So while it reads such a function
// of the other side, that one function is shown as what it is.
//
//===----------------------------------------------------------------------===//

#include "ExecutionSpace.h"
#include "TokenRewriter.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Sema/TemplateInstCallback.h"

using namespace clang;
using namespace cudaclang::dialect;
using cudaclang::Side;

namespace {

/// Hides from Clang the side that the function it is reading does not run on.
/// The parser's function is at the bottom of a stack of instantiations.
class Withdrawals : public TemplateInstantiationCallback {
public:
  explicit Withdrawals(Side Which) : Which(Which) {}

  void enterParsed(FunctionDecl *F) {
    Stack.front() = F && shouldHide(*F) ? F : nullptr;
    update();
  }

private:
  void initialize(const Sema &) override {}
  void finalize(const Sema &) override {}

  void atTemplateBegin(const Sema &,
                       const Sema::CodeSynthesisContext &Step) override {
    if (Step.Kind != Sema::CodeSynthesisContext::TemplateInstantiation)
      return;
    auto *F = dyn_cast_or_null<FunctionDecl>(Step.Entity);
    Stack.push_back(F && shouldHide(*F) ? F : nullptr);
    update();
  }

  void atTemplateEnd(const Sema &,
                     const Sema::CodeSynthesisContext &Step) override {
    if (Step.Kind != Sema::CodeSynthesisContext::TemplateInstantiation)
      return;
    Stack.pop_back();
    update();
  }

  bool shouldHide(const FunctionDecl &F) const {
    if (!F.hasAttrs() || F.isDependentContext())
      return false;
    Space Where = spaceOf(F);
    // An explicit instantiation of a class has external constexpr members too.
    if (Where == Space::Caller)
      return Which == Side::Device && F.getTemplateSpecializationKind() ==
                                          TSK_ExplicitInstantiationDefinition;
    // Its faults are reported at once anyway; let the messages name it rightly.
    if (Where == Space::Device && !F.isInlined() &&
        !F.isTemplateInstantiation())
      return true;
    return !runsOn(Where, Which);
  }

  void update() {
    if (Hidden == Stack.back())
      return;
    if (Hidden)
      Hidden->getAttrs().append(Removed);
    Removed.clear();
    if (!(Hidden = Stack.back()))
      return;
    attr::Kind Unwritten =
        spaceOf(*Hidden) == Space::Device ? attr::CUDAHost : attr::CUDADevice;
    llvm::erase_if(Hidden->getAttrs(), [&](Attr *A) {
      if (A->getKind() != Unwritten)
        return false;
      Removed.push_back(A);
      return true;
    });
  }

  Side Which;
  SmallVector<FunctionDecl *> Stack = {nullptr};
  FunctionDecl *Hidden = nullptr;
  AttrVec Removed;
};

class ParsingConsumer : public SemaConsumer {
public:
  explicit ParsingConsumer(Side Which) : Which(Which) {}

  void InitializeSema(Sema &Actions) override;
  bool HandleTopLevelDecl(DeclGroupRef) override;
  void HandleInterestingDecl(DeclGroupRef) override {}
  void HandleTagDeclDefinition(TagDecl *D) override;
  void HandleTranslationUnit(ASTContext &) override;

private:
  void hookDeclarations();
  void followParser();

  Side Which;
  Sema *S = nullptr;
  std::optional<TokenRewriter> Rewriter;
  const DeclContext *LastContext = nullptr;
  Withdrawals *Hiding = nullptr;
  AttributeFactory Factory;
  AttributePool Pool{Factory};
};

} // namespace

void ParsingConsumer::InitializeSema(Sema &Actions) {
  S = &Actions;
  Preprocessor &PP = S->getPreprocessor();
  // The toolkit declares these itself, some with other types than Clang's.
  for (StringRef Name :
       {"__syncthreads", "__nvvm_bar_warp_sync", "__nvvm_barrier_sync",
        "__nvvm_barrier_sync_cnt", "__nvvm_fns", "__nvvm_vote_all_sync",
        "__nvvm_vote_any_sync", "__nvvm_vote_ballot_sync",
        "__nvvm_vote_uni_sync"})
    PP.getIdentifierInfo(Name)->clearBuiltinID();

  // Clang would declare a host and a device operator new. <new> has the one.
  S->GlobalNewDeleteDeclared = true;

  auto Watcher = std::make_unique<Withdrawals>(Which);
  Hiding = Watcher.get();
  S->TemplateInstCallbacks.push_back(std::move(Watcher));
  hookDeclarations();
  Rewriter.emplace(PP, Which);
  PP.setTokenWatcher([this](const Token &Next) {
    if (S->CurContext != LastContext)
      followParser();
    if (Next.is(tok::eof))
      llvm::erase_if(S->PragmaAttributeStack, [](const auto &Group) {
        return Group.Namespace && Group.Namespace->getName() == DeclarationHook;
      });
    // This is the very token that the parser is about to get.
    Rewriter->visit(const_cast<Token &>(Next));
  });
}

/// Does as `#pragma clang attribute push` would, which a precompiled header
/// cannot leave open.
void ParsingConsumer::hookDeclarations() {
  IdentifierInfo *Name =
      S->getPreprocessor().getIdentifierInfo(DeclarationHook);
  ParsedAttr *Hook = Pool.create(Name, SourceRange(), AttributeScopeInfo(),
                                 nullptr, 0, ParsedAttr::Form::GNU());
  Hook->setIsPragmaClangAttribute();
  S->PragmaAttributeStack.push_back(
      {{},
       Name,
       {{{},
         Hook,
         {attr::SubjectMatchRule_function,
          attr::SubjectMatchRule_variable_is_local},
         true}}});
}

void ParsingConsumer::followParser() {
  LastContext = S->CurContext;
  FunctionDecl *Outermost = nullptr;
  for (DeclContext *C = S->CurContext; C; C = C->getLexicalParent())
    if (auto *F = dyn_cast<FunctionDecl>(C))
      Outermost = F;
  Hiding->enterParsed(Outermost);
}

bool ParsingConsumer::HandleTopLevelDecl(DeclGroupRef) {
  if (!S->inTemplateInstantiation())
    followParser();
  // Clang's walk from these would go into the other side's functions.
  S->DeclsToCheckForDeferredDiags.clear();
  return true;
}

/// Answers the __nv_is_extended_*_lambda_* traits.
void ParsingConsumer::HandleTagDeclDefinition(TagDecl *D) {
  auto *Traits = dyn_cast<ClassTemplateSpecializationDecl>(D);
  if (!Traits || Traits->getName() != "__lambda" ||
      Traits->getQualifiedNameAsString() != "__cudaclang::__lambda")
    return;
  const CXXRecordDecl *Closure =
      Traits->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl();
  if (!Closure || !Closure->isLambda())
    return;
  // A lambda is extended if the host makes it.
  const auto *Outer =
      dyn_cast_or_null<FunctionDecl>(Closure->getParentFunctionOrMethod());
  while (Outer && isLambdaCallOperator(Outer) &&
         spaceOf(*Outer) == Space::Caller)
    Outer = dyn_cast_or_null<FunctionDecl>(Outer->getParentFunctionOrMethod());
  if (!Outer ||
      llvm::is_contained({Space::Device, Space::Kernel}, spaceOf(*Outer)))
    return;

  const CXXMethodDecl &Call = *Closure->getLambdaCallOperator();
  Space Where = spaceOf(Call);
  const bool Answers[] = {
      Where == Space::Device, Where == Space::Both,
      Where == Space::Device &&
          !Call.getDeclaredReturnType()->getContainedAutoType() &&
          !Call.getDeclaredReturnType()->isInstantiationDependentType()};
  for (Decl *Member : Traits->decls())
    if (auto *Enum = dyn_cast<EnumDecl>(Member))
      for (auto [Constant, Answer] : llvm::zip(Enum->enumerators(), Answers)) {
        llvm::APSInt Value = Constant->getInitVal();
        Constant->setInitVal(S->Context, Value = Answer);
      }
}

/// Keeps each function's first deferred error as a mark, which unlike Clang's
/// own record survives in a precompiled header.
void ParsingConsumer::HandleTranslationUnit(ASTContext &Context) {
  S->DeclsToCheckForDeferredDiags.clear();
  for (auto &[Function, Deferred] : S->DeviceDeferredDiags)
    for (auto &[Where, Diagnostic] : Deferred) {
      unsigned ID = Diagnostic.getDiagID();
      if (!S->Diags.getDiagnosticIDs()->isDefaultMappingAsError(ID))
        continue;
      auto *F = const_cast<FunctionDecl *>(&*Function);
      // A constexpr function may throw; on the device that traps.
      if (ID == diag::err_cuda_device_exceptions &&
          spaceOf(*F) == Space::Caller)
        continue;
      SmallString<128> Text(mark::Error);
      Diagnostic.EmitToString(S->Diags, Text);
      if (size_t At = Text.find("__host__ __device__");
          At != StringRef::npos && spaceOf(*F) == Space::Device)
        Text.erase(Text.begin() + At, Text.begin() + At + strlen("__host__ "));
      FunctionDecl *Definition = F->getDefinition();
      (Definition ? Definition : F)
          ->addAttr(
              AnnotateAttr::CreateImplicit(Context, Text, nullptr, 0, Where));
      break;
    }
  S->DeviceDeferredDiags.clear();
}

std::unique_ptr<ASTConsumer>
cudaclang::dialect::createParsingConsumer(Side Which) {
  return std::make_unique<ParsingConsumer>(Which);
}
