//===- Precompile.cpp - Building one layer --------------------------------===//
//
// A layer is refused, and its headers are parsed with the rest of the file,
// whenever an image would not be a full account of them:
//
//  - they have an error, or a warning that quotes the file's own lines;
//  - they expand a macro like __TIME__, whose value is not theirs to fix;
//  - they leave state behind that Clang does not save.
//
//===----------------------------------------------------------------------===//

#include "Precompile.h"
#include "../Execute.h"
#include "Printer.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Support/TimeProfiler.h"

using namespace clang;
using namespace cudaclang;

namespace {

/// Watches for what rules a layer out while it is being preprocessed.
class PreprocessorWatch : public PPCallbacks {
public:
  PreprocessorWatch(const SourceManager &Sources, std::string &Refusal)
      : Sources(Sources), Refusal(Refusal) {}

  ArrayRef<StringRef> pushedMacros() const { return PushedMacros; }

private:
  bool isInPreamble(SourceLocation Location) const {
    return Sources.isWrittenInMainFile(Sources.getExpansionLoc(Location));
  }

  void MacroExpands(const Token &Name, const MacroDefinition &Definition,
                    SourceRange, const MacroArgs *) override {
    if (!Definition.getMacroInfo()->isBuiltinMacro())
      return;
    StringRef Macro = Name.getIdentifierInfo()->getName();
    bool IsPosition = Macro == "__LINE__" || Macro.starts_with("__FILE");
    if ((IsPosition && isInPreamble(Name.getLocation())) ||
        llvm::is_contained({"__DATE__", "__TIME__", "__TIMESTAMP__",
                            "__BASE_FILE__", "__INCLUDE_LEVEL__"},
                           Macro))
      Refusal = Macro.str() + " is expanded";
  }

  void PragmaDirective(SourceLocation Location,
                       PragmaIntroducerKind Kind) override {
    if (isInPreamble(Location))
      Refusal = "a pragma stands among the includes";
    if (Kind != PIK_HashPragma || Sources.isInPredefinedFile(Location))
      return;
    auto [File, Offset] = Sources.getDecomposedLoc(Location);
    StringRef Line =
        Sources.getBufferData(File).substr(Offset).split('\n').first;
    auto [Pragma, Quoted] = Line.split('"');
    StringRef Macro = Quoted.split('"').first;
    if (Pragma.contains("push_macro"))
      PushedMacros.push_back(Macro);
    else if (auto *Pushed = llvm::find(PushedMacros, Macro);
             Pragma.contains("pop_macro") && Pushed != PushedMacros.end())
      PushedMacros.erase(Pushed);
  }

  const SourceManager &Sources;
  std::string &Refusal;
  /// What push_macro has saved and pop_macro has not yet restored.
  SmallVector<StringRef> PushedMacros;
};

/// Tells templates that may be instantiated once, in the layer, from those that
/// must wait for the end of the file because the user may yet complete one of
/// their arguments or give it overloads.
class UserCodeFinder {
public:
  explicit UserCodeFinder(const SourceManager &Sources) : Sources(Sources) {}

  bool involvesUserCode(const Decl *D) {
    if (isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl>(D))
      return false;
    if (auto Known = Answers.find(D); Known != Answers.end())
      return Known->second;
    Answers[D] = false;
    bool Answer = !Sources.isInSystemHeader(D->getLocation()) ||
                  involvesUserCode(argumentsOf(D)) ||
                  involvesUserCode(cast<Decl>(D->getDeclContext()));
    return Answers[D] = Answer;
  }

private:
  static ArrayRef<TemplateArgument> argumentsOf(const Decl *D) {
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
      return Class->getTemplateArgs().asArray();
    if (const auto *Variable = dyn_cast<VarTemplateSpecializationDecl>(D))
      return Variable->getTemplateArgs().asArray();
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      if (const auto *Arguments = Function->getTemplateSpecializationArgs())
        return Arguments->asArray();
    return {};
  }

  bool involvesUserCode(ArrayRef<TemplateArgument> Arguments) {
    return llvm::any_of(Arguments, [&](const TemplateArgument &Argument) {
      switch (Argument.getKind()) {
      case TemplateArgument::Type:
        return involvesUserCode(Argument.getAsType());
      case TemplateArgument::Integral:
        return involvesUserCode(Argument.getIntegralType());
      case TemplateArgument::Pack:
        return involvesUserCode(Argument.getPackAsArray());
      default:
        return true;
      }
    });
  }

  bool involvesUserCode(QualType Type) {
    if (Type->isPointerOrReferenceType())
      return involvesUserCode(Type->getPointeeType());
    if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
      return involvesUserCode(Array->getElementType());
    if (const TagDecl *Tag = Type->getAsTagDecl())
      return involvesUserCode(Tag);
    return !Type->isBuiltinType();
  }

  const SourceManager &Sources;
  llvm::DenseMap<const Decl *, bool> Answers;
};

} // namespace

/// CUDA names a lambda outside any function or class by counting those before
/// it, and the count would start again after the layer.
static bool hasCountedLambda(const DeclContext &Scope) {
  return llvm::any_of(Scope.noload_decls(), [](const Decl *D) {
    if (D->isFromASTFile())
      return false;
    if (isa<NamespaceDecl, LinkageSpecDecl>(D))
      return hasCountedLambda(*cast<DeclContext>(D));
    const auto *Class = dyn_cast<CXXRecordDecl>(D);
    return Class && Class->isLambda() && !Class->isDependentContext() &&
           !Class->getLambdaContextDecl();
  });
}

namespace {

class LayerWriter : public PCHGenerator {
public:
  LayerWriter(CompilerInstance &Compiler, std::shared_ptr<PCHBuffer> Image,
              Layer &Result)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(),
                     /*OutputFile=*/"", /*isysroot=*/"", std::move(Image),
                     Compiler.getCodeGenOpts(), /*Extensions=*/{},
                     /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false),
        Compiler(Compiler), Result(Result), Finder(Compiler.getSourceManager()),
        Watch(new PreprocessorWatch(Compiler.getSourceManager(),
                                    Result.Refusal)) {
    Compiler.getPreprocessor().addPPCallbacks(
        std::unique_ptr<PPCallbacks>(Watch));
  }

private:
  /// Holds back what Clang must not instantiate at the end of the layer.
  bool HandleTopLevelDecl(DeclGroupRef) override {
    Sema &Semantics = Compiler.getSema();
    // An instantiation that is under way has a queue of its own.
    if (Semantics.inTemplateInstantiation())
      return true;
    auto &Queue = Semantics.PendingInstantiations;
    auto Held = std::stable_partition(
        Queue.begin() + std::min(Sorted, Queue.size()), Queue.end(),
        [&](const auto &Item) { return !Finder.involvesUserCode(Item.first); });
    HeldBack.insert(HeldBack.end(), Held, Queue.end());
    Queue.erase(Held, Queue.end());
    Sorted = Queue.size();
    return Result.Refusal.empty() &&
           !Compiler.getDiagnostics().hasErrorOccurred();
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    Sema &Semantics = Compiler.getSema();
    for (StringRef Macro : Watch->pushedMacros())
      Result.Refusal = Macro.str() + " is pushed and not popped";
    if (Semantics.VisContext)
      Result.Refusal = "a visibility is pushed and not popped";
    if (!Semantics.ExtnameUndeclaredIdentifiers.empty())
      Result.Refusal = "a symbol is renamed ahead of its declaration";
    if (hasCountedLambda(*AST.getTranslationUnitDecl()))
      Result.Refusal = "a lambda stands outside any function or class";
    if (!Result.Refusal.empty())
      return;
    llvm::append_range(Semantics.PendingInstantiations, HeldBack);
    PCHGenerator::HandleTranslationUnit(AST);
    Result.Counter = Compiler.getPreprocessor().getCounterValue();
    for (const Decl *Variable : AST.CUDADeviceVarODRUsedByHost)
      Result.VariablesUsedByHost.push_back(
          getWriter().getDeclID(Variable).getRawValue());
    llvm::sort(Result.VariablesUsedByHost);
  }

  CompilerInstance &Compiler;
  Layer &Result;
  UserCodeFinder Finder;
  PreprocessorWatch *Watch;
  std::vector<Sema::PendingImplicitInstantiation> HeldBack;
  /// How much of Clang's queue of instantiations is known to be fit to run.
  size_t Sorted = 0;
};

class PrecompileAction : public ParseAction {
public:
  PrecompileAction(const cudaclang::FrontendOptions &Options, Side Which,
                   RecordingFileSystem &Files, Layer &Result)
      : ParseAction(Options, Which), Files(Files), Result(Result) {}

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  void addConsumers(CompilerInstance &Compiler,
                    ConsumerList &Consumers) override {
    Consumers.push_back(std::make_unique<LayerWriter>(Compiler, Image, Result));
  }

  void EndSourceFileAction() override {
    const SourceManager &Sources = getCompilerInstance().getSourceManager();
    for (const auto &[File, Content] :
         llvm::make_range(Sources.fileinfo_begin(), Sources.fileinfo_end()))
      if (std::optional<StringRef> Text = Content->getBufferDataIfLoaded())
        Files.recordContents(File.getUniqueID(), *Text);
    if (Image->IsComplete)
      Result.Image = StringRef(Image->Data.data(), Image->Data.size());
  }

  RecordingFileSystem &Files;
  Layer &Result;
  std::shared_ptr<PCHBuffer> Image = std::make_shared<PCHBuffer>();
};

/// Keeps paths in the image as they were spelled. Diagnostics and debug
/// information then name a header as they would without it.
class SpelledPaths : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  std::error_code makeAbsolute(SmallVectorImpl<char> &) const override {
    return {};
  }
};

} // namespace

std::unique_ptr<llvm::MemoryBuffer>
cudaclang::precompile(StringRef Text, StringRef Name, const LayerChain &Below,
                      const FrontendOptions &Options, Side Which,
                      const CompilerInvocation &Base) {
  llvm::TimeTraceScope Trace("PrecompileHeaders", Name);
  std::shared_ptr<CompilerInvocation> Invocation = Below.startFrom(Base);
  Invocation->getFrontendOpts().Inputs = {
      FrontendInputFile(Name, Language::CUDA)};
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getPreprocessorOpts().addRemappedFile(
      Name, llvm::MemoryBuffer::getMemBufferCopy(Text, Name).release());
  Invocation->getPreprocessorOpts().WriteCommentListToPCH = false;
  Invocation->getLangOpts().PCHInstantiateTemplates = true;

  Layer Result;
  auto Files = llvm::makeIntrusiveRefCnt<RecordingFileSystem>();
  llvm::raw_string_ostream Warnings(Result.Warnings);
  std::unique_ptr<DiagnosticConsumer> Printer =
      createPrinter(Warnings, Invocation->getDiagnosticOpts());
  Result.IsColored = Options.ColorDiagnostics;
  PrecompileAction Action(Options, Which, *Files, Result);
  if (!execute(
          Action, std::move(Invocation),
          llvm::makeIntrusiveRefCnt<SpelledPaths>(Below.addImagesTo(Files)),
          std::move(Printer), Result.Dependencies))
    Result.Refusal = "they have an error";
  for (StringRef Line : llvm::split(Result.Warnings, '\n'))
    if (Line.contains(PreambleName) && !Line.starts_with(IncludedFrom))
      Result.Refusal = "a warning quotes one of the file's directives";
  if (!Result.Refusal.empty()) {
    Result.Image = {};
    Result.Warnings.clear();
  }
  llvm::erase_if(Result.Dependencies, [&](const Dependency &File) {
    return StringRef(File.Path).contains(PreambleName);
  });
  Result.Lookups = Files->lookups();
  return Result.encode();
}
