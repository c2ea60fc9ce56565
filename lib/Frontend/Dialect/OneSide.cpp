//===- OneSide.cpp - Make code for one side's functions only --------------===//
//
// A function of the other side loses its body before code is made, so that it
// is at most a declaration in the IR. The uses of such declarations are then
// exactly the calls that cross over, implicit ones included.
//
//===----------------------------------------------------------------------===//

#include "ArgumentOrder.h"
#include "Dialect.h"
#include "ExecutionSpace.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Sema/Sema.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace clang;
using namespace cudaclang::dialect;
using cudaclang::Side;

namespace {

/// Holds every declaration back until Sema has no more use for the bodies.
class OneSideConsumer : public ASTConsumer {
public:
  OneSideConsumer(Side Which, std::unique_ptr<CodeGenerator> Generator)
      : Which(Which), Generator(std::move(Generator)) {}

  void Initialize(ASTContext &C) override {
    Context = &C;
    Generator->Initialize(C);
  }
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      hold(D, [](ASTConsumer &Next, Decl *D) {
        Next.HandleTopLevelDecl(DeclGroupRef(D));
      });
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *D) override {
    hold<&ASTConsumer::HandleInlineFunctionDefinition>(D);
  }
  void HandleTagDeclDefinition(TagDecl *D) override {
    hold<&ASTConsumer::HandleTagDeclDefinition>(D);
  }
  void HandleTagDeclRequiredDefinition(const TagDecl *D) override {
    hold<&ASTConsumer::HandleTagDeclRequiredDefinition>(
        const_cast<TagDecl *>(D));
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *D) override {
    hold<&ASTConsumer::HandleCXXStaticMemberVarInstantiation>(D);
  }
  void HandleVTable(CXXRecordDecl *D) override {
    // The device needs the table of a class only if it can call through it.
    if (Which == Side::Host ||
        llvm::any_of(D->methods(), [](const CXXMethodDecl *M) {
          return M->isVirtual() &&
                 llvm::is_contained({Space::Device, Space::Both}, spaceOf(*M));
        }))
      hold<&ASTConsumer::HandleVTable>(D);
  }
  void HandleTranslationUnit(ASTContext &) override;

private:
  using Delivery = void (*)(ASTConsumer &, Decl *);

  template <auto Method, class Kind> void hold(Kind *D) {
    hold(D, [](ASTConsumer &Next, Decl *D) { (Next.*Method)(cast<Kind>(D)); });
  }
  void hold(Decl *D, Delivery Deliver) {
    if (!Generating) {
      Held.push_back({D, Deliver});
      return;
    }
    // A precompiled header yields declarations as code is made from others.
    settle(*D);
    Deliver(*Generator, D);
  }

  void settle(Decl &D);
  void settleFunction(FunctionDecl &F);
  void settleClass(const CXXRecordDecl &Class);
  void settleVariable(VarDecl &Variable);

  Side Which;
  std::unique_ptr<CodeGenerator> Generator;
  ASTContext *Context = nullptr;
  std::vector<std::pair<Decl *, Delivery>> Held;
  bool Generating = false;
};

} // namespace

void OneSideConsumer::settle(Decl &D) {
  if (auto *F = dyn_cast<FunctionDecl>(&D))
    settleFunction(*F);
  else if (auto *Variable = dyn_cast<VarDecl>(&D))
    settleVariable(*Variable);
  else if (auto *Class = dyn_cast<CXXRecordDecl>(&D))
    settleClass(*Class);
  else if (isa<NamespaceDecl, LinkageSpecDecl>(D))
    for (Decl *Member : cast<DeclContext>(D).decls())
      settle(*Member);
}

void OneSideConsumer::settleFunction(FunctionDecl &F) {
  if (!F.doesThisDeclarationHaveABody() || F.isDependentContext())
    return;
  auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (Method)
    settleClass(*Method->getParent());

  if (runsOn(spaceOf(F), Which) && !findMark(F, mark::Error)) {
    if (Which == Side::Device &&
        (F.isUsed() || !F.isInlined() || F.isTemplateInstantiation()))
      for (Decl *Local : F.decls())
        if (auto *Variable = dyn_cast<VarDecl>(Local))
          settleVariable(*Variable);
    if (Which == Side::Host && (!F.isConstexpr() || isLambdaCallOperator(&F)) &&
        !Context->getSourceManager().isInSystemHeader(F.getLocation()))
      reverseArguments(F);
    return;
  }
  // Constant expressions may still need the body.
  if (F.isConstexpr() && !isLambdaCallOperator(&F) &&
      !findMark(F, mark::Error) && !Context->DeclMustBeEmitted(&F))
    return;
  // The file that defines a class's key function owns its virtual table.
  bool IsKey = Method && Method->isVirtual() &&
               declaresSameEntity(
                   Method, Context->getCurrentKeyFunction(Method->getParent()));
  if (IsKey && Which == Side::Host)
    F.setBody(CompoundStmt::CreateEmpty(*Context, 0, false));
  else
    F.setBody(nullptr);
}

/// On the device, a host function cannot be the key function.
void OneSideConsumer::settleClass(const CXXRecordDecl &Class) {
  if (Which == Side::Host || !Class.isCompleteDefinition() ||
      Class.isDependentContext() || !Class.isDynamicClass())
    return;
  while (const CXXMethodDecl *Key = Context->getCurrentKeyFunction(&Class)) {
    if (runsOn(spaceOf(*Key), Which))
      return;
    const_cast<CXXMethodDecl *>(Key)->dropAttr<CUDADeviceAttr>();
    Context->setNonKeyFunction(Key);
  }
}

void OneSideConsumer::settleVariable(VarDecl &Variable) {
  if (!findMark(Variable, mark::Shared) || Variable.hasAttr<CUDASharedAttr>())
    return;
  const Expr *Init = Variable.getInit();
  const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(
      Init ? Init->IgnoreImplicit() : nullptr);
  if (Init &&
      !(Construct && Construct->getConstructor()->isDefaultConstructor()))
    Context->getDiagnostics().Report(Variable.getLocation(),
                                     diag::err_shared_var_init);
  Variable.dropAttr<CUDADeviceAttr>();
  Variable.addAttr(CUDASharedAttr::CreateImplicit(*Context));
  Variable.addAttr(NoDestroyAttr::CreateImplicit(*Context));
}

void OneSideConsumer::HandleTranslationUnit(ASTContext &) {
  if (!Context->getDiagnostics().hasErrorOccurred()) {
    // No consumer is told of lambdas. Both lists grow while they are read.
    for (size_t I = 0; I < Context->getTypes().size(); ++I)
      if (const auto *Record = dyn_cast<RecordType>(Context->getTypes()[I]))
        if (auto *Class = dyn_cast<CXXRecordDecl>(Record->getDecl());
            Class && Class->isLambda() && !Class->isDependentContext())
          settle(*Class->getLambdaCallOperator());
    for (size_t I = 0; I < Held.size(); ++I)
      settle(*Held[I].first);

    // Clang took device functions for host code that names these variables.
    Context->CUDAExternalDeviceDeclODRUsedByHost.clear();
    auto &Named = Context->CUDADeviceVarODRUsedByHost;
    for (const VarDecl *Variable : llvm::to_vector(Named))
      if (!Variable->isFileVarDecl() || Variable->hasAttr<CUDASharedAttr>())
        Named.erase(Variable);
    Generating = true;
    for (auto [D, Deliver] : Held)
      Deliver(*Generator, D);

    // Clang would make them in the order of their addresses.
    auto InOrder = llvm::to_vector(Named);
    llvm::erase_if(InOrder, [](const VarDecl *V) { return V->isTemplated(); });
    llvm::sort(InOrder, [&](const VarDecl *A, const VarDecl *B) {
      return A->getLocation() == B->getLocation()
                 ? Generator->GetMangledName(A) < Generator->GetMangledName(B)
                 : Context->getSourceManager().isBeforeInTranslationUnit(
                       A->getLocation(), B->getLocation());
    });
    if (Which == Side::Device)
      for (const VarDecl *Variable : InOrder)
        Generator->GetAddrOfGlobal(Variable, /*isForDefinition=*/false);
  }
  Generator->HandleTranslationUnit(*Context);
}

std::unique_ptr<ASTConsumer>
cudaclang::dialect::wrapGenerator(Side Which, CompilerInstance &,
                                  std::unique_ptr<CodeGenerator> Generator) {
  return std::make_unique<OneSideConsumer>(Which, std::move(Generator));
}

/// Finds where \p Tree names \p Callee.
static SourceLocation findUse(const Stmt *Tree, const FunctionDecl &Callee) {
  if (!Tree)
    return {};
  const Decl *Named = nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Tree))
    Named = Reference->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(Tree))
    Named = Member->getMemberDecl();
  else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Tree))
    Named = Construct->getConstructor();
  if (declaresSameEntity(Named, &Callee))
    return cast<Expr>(Tree)->getExprLoc();
  for (const Stmt *Child : Tree->children())
    if (SourceLocation Found = findUse(Child, Callee); Found.isValid())
      return Found;
  return {};
}

/// Whether some kernel cannot run without executing \p Step.
static bool isUnavoidable(llvm::Instruction &Step,
                          llvm::SmallPtrSetImpl<llvm::Function *> &Seen) {
  llvm::Function &F = *Step.getFunction();
  if (!llvm::PostDominatorTree(F).dominates(Step.getParent(),
                                            &F.getEntryBlock()) ||
      !Seen.insert(&F).second)
    return false;
  return F.getCallingConv() == llvm::CallingConv::PTX_Kernel ||
         llvm::any_of(F.users(), [&](llvm::User *U) {
           auto *Call = dyn_cast<llvm::CallBase>(U);
           return Call && isUnavoidable(*Call, Seen);
         });
}

namespace {

class CrossingChecker {
public:
  CrossingChecker(Side Which, Sema &S, CodeGenerator &Generator)
      : Which(Which), S(S), Generator(Generator) {}
  void run();

private:
  const FunctionDecl *declarationOf(const llvm::Function &F) {
    return dyn_cast_or_null<FunctionDecl>(
        Generator.GetDeclForMangledName(F.getName()));
  }
  void report(llvm::CallBase &Call, const FunctionDecl &Caller,
              const FunctionDecl &Callee);

  Side Which;
  Sema &S;
  CodeGenerator &Generator;
};

} // namespace

static StringRef spell(Space Where) {
  switch (Where) {
  case Space::Host:
    return "__host__ ";
  case Space::Device:
    return "__device__ ";
  case Space::Both:
    return "__host__ __device__ ";
  case Space::Kernel:
    return "__global__ ";
  case Space::Caller:
    return "";
  }
  llvm_unreachable("every space has a spelling");
}

static bool isLaunch(const FunctionDecl &F) {
  return F.getIdentifier() && F.getName() == "__cudaPushCallConfiguration";
}

/// Like nvcc, this lets a function of both sides make a call that only one side
/// can. Unlike nvcc, it refuses a kernel that is sure to reach such a call.
void CrossingChecker::report(llvm::CallBase &Call, const FunctionDecl &Caller,
                             const FunctionDecl &Callee) {
  SourceLocation Where = findUse(Caller.getBody(), Callee);
  Space From = spaceOf(Caller);
  bool Checked = !findMark(Caller, mark::Unchecked) &&
                 !S.SourceMgr.isInSystemHeader(Caller.getLocation());
  if (isLambdaCallOperator(&Caller) && From == Space::Caller)
    if (const auto *Outer =
            dyn_cast_or_null<FunctionDecl>(Caller.getParentFunctionOrMethod()))
      From = spaceOf(*Outer) == Space::Kernel ? Space::Device : spaceOf(*Outer);

  bool IsError = Checked && From != Space::Caller;
  if (Which == Side::Host) {
    // nvcc takes a declaration that says nothing for one that says __host__.
    IsError &= Where.isValid() && !isa<CXXConstructorDecl>(Callee) &&
               llvm::all_of(Callee.redecls(), [](const FunctionDecl *D) {
                 return saysDevice(*D) || D->isImplicit();
               });
  } else {
    llvm::SmallPtrSet<llvm::Function *, 8> Seen;
    IsError = (IsError && From != Space::Both) || isUnavoidable(Call, Seen);
  }
  if (!IsError && (!Checked || From == Space::Caller))
    return;

  auto Level = IsError ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning;
  if (!IsError && S.Diags.getIgnoreAllWarnings())
    return;
  if (Where.isInvalid())
    Where = Caller.getLocation();
  if (isLaunch(Callee)) {
    S.Diags.Report(Where, S.Diags.getCustomDiagID(
                              Level, "launching a kernel from device code "
                                     "needs -rdc=true"));
    return;
  }
  S.Diags.Report(Where, S.Diags.getCustomDiagID(
                            Level, "calling %0function %1 from %2function %3 "
                                   "is not allowed"))
      << spell(spaceOf(Callee)) << &Callee << spell(From) << &Caller;
  S.Diags.Report(Callee.getLocation(), diag::note_previous_decl) << &Callee;
}

void CrossingChecker::run() {
  for (llvm::Function &F : *Generator.GetModule()) {
    const FunctionDecl *Callee = F.isIntrinsic() ? nullptr : declarationOf(F);
    if (!Callee || (!F.isDeclaration() && !Callee->isVirtualAsWritten()))
      continue;
    if (runsOn(spaceOf(*Callee), Which) &&
        !(Which == Side::Device && isLaunch(*Callee))) {
      for (const FunctionDecl *D : Callee->redecls())
        if (const AnnotateAttr *Error = findMark(*D, mark::Error)) {
          S.Diags.Report(
              Error->getLocation(),
              S.Diags.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
              << Error->getAnnotation().drop_front(mark::Error.size());
          break;
        }
      continue;
    }

    llvm::SmallPtrSet<llvm::Function *, 8> Reported;
    for (llvm::User *U : llvm::reverse(llvm::to_vector(F.users())))
      if (auto *Call = dyn_cast<llvm::CallBase>(U);
          Call && Call->getCalledOperand() == &F &&
          Reported.insert(Call->getFunction()).second)
        if (const FunctionDecl *Caller = declarationOf(*Call->getFunction()))
          report(*Call, *Caller, *Callee);

    F.deleteBody();
    F.setComdat(nullptr);
    F.setVisibility(llvm::GlobalValue::DefaultVisibility);
    F.setLinkage(llvm::GlobalValue::InternalLinkage);
    F.setSubprogram(nullptr);
    // A library function's promises would let the trap be dropped.
    F.removeFnAttr(llvm::Attribute::Memory);
    F.removeFnAttr(llvm::Attribute::WillReturn);
    llvm::IRBuilder<> Builder(llvm::BasicBlock::Create(F.getContext(), "", &F));
    Builder.CreateIntrinsic(llvm::Intrinsic::trap, {});
    Builder.CreateUnreachable();
  }
}

void cudaclang::dialect::checkCrossings(Side Which, Sema &S,
                                        CodeGenerator &Generator) {
  CrossingChecker(Which, S, Generator).run();
}
