//===- MarkRestrict.cpp - Keep the restrict that Clang drops --------------===//

#include "MarkRestrict.h"
#include "cudaclang/Transforms/Restrict/ScopeRestrictObjects.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace clang;
using namespace cudaclang;

namespace {

class RestrictAnnotator : public ASTConsumer {
  using OffsetList = SmallVector<uint64_t, 4>;

  void Initialize(ASTContext &Context) override { AST = &Context; }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      visit(*D);
    return true;
  }

  /// What comes from a precompiled header was annotated when it was parsed.
  void HandleInterestingDecl(DeclGroupRef) override {}

  void visit(Decl &D);
  void annotate(VarDecl &Variable, const FunctionDecl &Function);
  OffsetList restrictOffsets(QualType Type);

  ASTContext *AST = nullptr;
  llvm::DenseMap<const CXXRecordDecl *, OffsetList> Known;
};

} // namespace

/// Returns where the restrict pointers are in an object of type \p Type.
RestrictAnnotator::OffsetList
RestrictAnnotator::restrictOffsets(QualType Type) {
  if (Type.isVolatileQualified())
    return {};
  if (Type->isPointerOrReferenceType())
    return Type.isRestrictQualified() ? OffsetList{0} : OffsetList{};

  OffsetList Offsets;
  auto Add = [&](const OffsetList &Inner, uint64_t Start) {
    for (uint64_t Offset : Inner)
      if (Offsets.size() < MaxRestrictPointers)
        Offsets.push_back(Start + Offset);
  };
  if (const ConstantArrayType *Array = AST->getAsConstantArrayType(Type)) {
    QualType Element = Array->getElementType();
    OffsetList Inner = restrictOffsets(Element);
    uint64_t Count = Inner.empty() ? 0 : Array->getZExtSize();
    for (uint64_t I = 0; I < Count && I < MaxRestrictPointers; ++I)
      Add(Inner, I * AST->getTypeSizeInChars(Element).getQuantity());
    return Offsets;
  }

  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (!Record || !Record->isCompleteDefinition() || Record->isUnion() ||
      Record->isInvalidDecl())
    return {};
  if (auto Found = Known.find(Record); Found != Known.end())
    return Found->second;
  auto Layout = [&]() -> auto & { return AST->getASTRecordLayout(Record); };
  for (const CXXBaseSpecifier &Base : Record->bases())
    if (OffsetList Inner = restrictOffsets(Base.getType());
        !Inner.empty() && !Base.isVirtual())
      Add(Inner, Layout()
                     .getBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
                     .getQuantity());
  for (const FieldDecl *Field : Record->fields())
    if (OffsetList Inner = restrictOffsets(Field->getType()); !Inner.empty())
      Add(Inner, Layout().getFieldOffset(Field->getFieldIndex()) / 8);
  return Known[Record] = Offsets;
}

void RestrictAnnotator::annotate(VarDecl &Variable,
                                 const FunctionDecl &Function) {
  QualType Type = Variable.getType();
  bool IsPointer = Type->isPointerOrReferenceType();
  if (!Variable.hasLocalStorage() || Variable.isInvalidDecl() ||
      Variable.hasAttr<AnnotateAttr>() ||
      (IsPointer && isa<ParmVarDecl>(Variable)))
    return;
  // A lambda made on the device shares its captures with the code around it,
  // where the captured variables have marks of their own.
  if (const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
      Record && Record->isLambda() &&
      !(isa<ParmVarDecl>(Variable) && Function.hasAttr<CUDAGlobalAttr>()))
    return;
  OffsetList Offsets = restrictOffsets(Type);
  if (Offsets.empty())
    return;
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << RestrictMark;
  if (!IsPointer)
    llvm::interleave(Offsets, OS, ",");
  Variable.addAttr(AnnotateAttr::CreateImplicit(*AST, Text, nullptr, 0));
}

void RestrictAnnotator::visit(Decl &D) {
  if (auto *Friend = dyn_cast<FriendDecl>(&D);
      Friend && Friend->getFriendDecl())
    return visit(*Friend->getFriendDecl());
  auto *Scope = dyn_cast<DeclContext>(&D);
  auto *Function = dyn_cast<FunctionDecl>(&D);
  // Each instantiation of a template comes by itself.
  if (!Scope || Scope->isDependentContext() ||
      (Function && !Function->doesThisDeclarationHaveABody()))
    return;
  if (Function)
    for (ParmVarDecl *Parameter : Function->parameters())
      annotate(*Parameter, *Function);
  for (Decl *Inner : Scope->noload_decls()) {
    auto *Variable = dyn_cast<VarDecl>(Inner);
    if (Variable && Function)
      annotate(*Variable, *Function);
    else
      visit(*Inner);
  }
}

std::unique_ptr<ASTConsumer> cudaclang::createRestrictAnnotator() {
  return std::make_unique<RestrictAnnotator>();
}

/// Marks the object that \p Annotation is about, if the annotation is ours.
static bool markObject(llvm::CallInst &Annotation) {
  StringRef Offsets;
  if (!llvm::getConstantStringInfo(Annotation.getArgOperand(1), Offsets) ||
      !Offsets.consume_front(RestrictMark))
    return false;
  llvm::LLVMContext &Context = Annotation.getContext();
  llvm::Value *Object = Annotation.getArgOperand(0);
  if (auto *Local = dyn_cast<llvm::AllocaInst>(Object))
    Local->setMetadata(
        RestrictMark,
        llvm::MDNode::get(Context, llvm::MDString::get(Context, Offsets)));
  else if (auto *Parameter = dyn_cast<llvm::Argument>(Object);
           Parameter && Parameter->hasByValAttr())
    Parameter->addAttr(llvm::Attribute::get(Context, RestrictMark, Offsets));
  return true;
}

void cudaclang::markRestrictObjects(llvm::Module &M) {
  llvm::SmallSetVector<llvm::GlobalValue *, 8> Leftovers;
  for (llvm::Function &F : M) {
    if (F.getIntrinsicID() != llvm::Intrinsic::var_annotation)
      continue;
    for (llvm::User *User : llvm::make_early_inc_range(F.users())) {
      auto &Call = cast<llvm::CallInst>(*User);
      if (!markObject(Call))
        continue;
      for (llvm::Value *Operand : Call.operands())
        if (auto *Global = dyn_cast<llvm::GlobalValue>(Operand))
          Leftovers.insert(Global);
      Call.eraseFromParent();
    }
  }
  for (llvm::GlobalValue *Global : Leftovers)
    if (Global->use_empty())
      Global->eraseFromParent();
}
