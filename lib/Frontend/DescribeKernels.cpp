//===- DescribeKernels.cpp - Signatures from the syntax tree --------------===//

#include "DescribeKernels.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Module.h"

using namespace clang;
using namespace cudaclang;

using Category = SignatureType::Category;

/// Structs behind more pointers than this are described without their fields,
/// which keeps the description of a linked data structure small.
constexpr unsigned MaxPointerDepth = 3;

namespace {

class Describer {
public:
  explicit Describer(const ASTContext &AST)
      : AST(AST), Policy(AST.getPrintingPolicy()) {
    Policy.AnonymousTagLocations = false;
  }

  KernelSignature describe(const FunctionDecl &Kernel, StringRef Entry);

private:
  QualType withoutRestrict(QualType Type) const;
  QualType inPlainC(QualType Type) const;
  SignatureType describe(QualType Type, unsigned Depth);
  void addFields(const CXXRecordDecl &Record, uint64_t Offset, unsigned Depth,
                 std::vector<SignatureField> &Fields);

  const ASTContext &AST;
  PrintingPolicy Policy;
  /// The structs whose description is under way.
  llvm::SmallPtrSet<const CXXRecordDecl *, 8> Open;
};

} // namespace

static Category categorize(QualType Type) {
  if (Type->isVoidType())
    return Category::Void;
  if (Type->isIncompleteType())
    return Category::Opaque;
  if (Type->isBooleanType())
    return Category::Bool;
  if (Type->isSignedIntegerOrEnumerationType())
    return Category::Signed;
  if (Type->isUnsignedIntegerOrEnumerationType())
    return Category::Unsigned;
  if (Type->isRealFloatingType())
    return Category::Float;
  if (Type->isPointerOrReferenceType())
    return Category::Pointer;
  if (Type->isConstantArrayType())
    return Category::Array;
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (!Record || Record->isUnion())
    return Category::Opaque;
  StringRef Name = Record->getName();
  return Name == "__half" || Name == "__nv_bfloat16" ? Category::Float
                                                     : Category::Struct;
}

QualType Describer::withoutRestrict(QualType Type) const {
  Type = AST.getCanonicalType(Type);
  if (const ConstantArrayType *Array = AST.getAsConstantArrayType(Type))
    return AST.getConstantArrayType(withoutRestrict(Array->getElementType()),
                                    Array->getSize(), nullptr,
                                    ArraySizeModifier::Normal, 0);
  unsigned Kept = Type.getCVRQualifiers() & ~Qualifiers::Restrict;
  if (Type->isPointerType())
    Type = AST.getPointerType(withoutRestrict(Type->getPointeeType()));
  else if (Type->isReferenceType())
    Type = AST.getLValueReferenceType(withoutRestrict(Type->getPointeeType()));
  return Type.withCVRQualifiers(Kept);
}

/// A loader that reads C knows neither references nor the program's enums.
QualType Describer::inPlainC(QualType Type) const {
  unsigned Kept = Type.getCVRQualifiers();
  if (Type->isPointerOrReferenceType())
    Type = AST.getPointerType(inPlainC(Type->getPointeeType()));
  else if (const EnumDecl *Enum = Type->getAsEnumDecl())
    Type = AST.getCanonicalType(Enum->getIntegerType());
  return Type.withCVRQualifiers(Kept);
}

void Describer::addFields(const CXXRecordDecl &Record, uint64_t Offset,
                          unsigned Depth, std::vector<SignatureField> &Fields) {
  const ASTRecordLayout &Layout = AST.getASTRecordLayout(&Record);
  for (const CXXBaseSpecifier &Specifier : Record.bases()) {
    const CXXRecordDecl *Base = Specifier.getType()->getAsCXXRecordDecl();
    if (!Specifier.isVirtual())
      addFields(*Base, Offset + Layout.getBaseClassOffset(Base).getQuantity(),
                Depth, Fields);
  }

  llvm::DenseMap<const FieldDecl *, StringRef> Captured;
  if (Record.isLambda()) {
    llvm::DenseMap<const ValueDecl *, FieldDecl *> Captures;
    FieldDecl *This = nullptr;
    Record.getCaptureFields(Captures, This);
    for (auto [Variable, Field] : Captures)
      Captured[Field] = Variable->getName();
    if (This)
      Captured[This] = "this";
  }
  for (const FieldDecl *Field : Record.fields())
    if (!Field->isBitField())
      Fields.push_back(
          {Captured.lookup_or(Field, Field->getName()).str(),
           Offset + Layout.getFieldOffset(Field->getFieldIndex()) / 8,
           describe(Field->getType(), Depth)});
}

SignatureType Describer::describe(QualType Type, unsigned Depth) {
  Type = AST.getCanonicalType(Type);
  SignatureType Result;
  Result.Kind = categorize(Type);
  Result.Spelling = withoutRestrict(Type).getAsString(Policy);
  Result.IsConst = Type.isConstQualified();
  Result.IsRestrict = Type.isRestrictQualified();
  if (Type->isIncompleteType() || Type->isFunctionType())
    return Result;
  Result.Size = AST.getTypeSizeInChars(Type).getQuantity();
  Result.Alignment = AST.getTypeAlignInChars(Type).getQuantity();

  if (Result.Kind == Category::Pointer) {
    Result.Element = std::make_shared<SignatureType>(
        describe(Type->getPointeeType(), Depth + 1));
  } else if (Result.Kind == Category::Array) {
    const ConstantArrayType *Array = AST.getAsConstantArrayType(Type);
    Result.Count = Array->getZExtSize();
    Result.Element = std::make_shared<SignatureType>(
        describe(Array->getElementType(), Depth));
  } else if (Result.Kind == Category::Struct && Depth <= MaxPointerDepth) {
    const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
    if (Open.insert(Record).second) {
      addFields(*Record, 0, Depth, Result.Fields);
      Open.erase(Record);
    }
  }
  return Result;
}

KernelSignature Describer::describe(const FunctionDecl &Kernel,
                                    StringRef Entry) {
  KernelSignature Result;
  Result.Entry = Entry;
  llvm::raw_string_ostream Name(Result.Name);
  Kernel.getNameForDiagnostic(Name, Policy, /*Qualified=*/true);

  llvm::raw_string_ostream Prototype(Result.Prototype);
  Prototype << "void " << Kernel.getDeclName() << '(';
  llvm::ListSeparator Comma;
  uint64_t End = 0;
  for (const ParmVarDecl *Parameter : Kernel.parameters()) {
    SignatureType Type = describe(Parameter->getType(), 0);
    uint64_t Offset = llvm::alignTo(End, Type.Alignment);
    End = Offset + Type.Size;
    Result.Parameters.push_back(
        {Parameter->getName().str(), Offset, std::move(Type)});
    Prototype << Comma;
    inPlainC(withoutRestrict(Parameter->getType()))
        .print(Prototype, Policy, Parameter->getName());
  }
  Prototype << (Kernel.param_empty() ? "void)" : ")");
  return Result;
}

std::vector<KernelSignature>
cudaclang::describeKernels(CodeGenerator &Generator) {
  std::vector<KernelSignature> Kernels;
  for (const llvm::Function &F : *Generator.GetModule()) {
    if (F.isDeclaration() ||
        F.getCallingConv() != llvm::CallingConv::PTX_Kernel)
      continue;
    if (const auto *Kernel = dyn_cast_or_null<FunctionDecl>(
            Generator.GetDeclForMangledName(F.getName())))
      Kernels.push_back(
          Describer(Kernel->getASTContext()).describe(*Kernel, F.getName()));
  }
  return Kernels;
}
