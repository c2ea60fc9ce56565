//===- LayerChain.cpp - The precompiled start of a translation unit -------===//

#include "LayerChain.h"
#include "Precompile.h"
#include "Printer.h"
#include "Store.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/TimeProfiler.h"

using namespace clang;
using namespace cudaclang;
namespace path = llvm::sys::path;

/// Where Clang finds the image of a layer. No such file is on disk.
static std::string imagePath(size_t Index) {
  return "/<cudaclang>/layer" + std::to_string(Index) + ".pch";
}

static std::string hashOf(ArrayRef<std::string> Parts) {
  llvm::BLAKE3 Hash;
  for (const std::string &Part : Parts)
    Hash.update(StringRef(Part.c_str(), Part.size() + 1));
  return llvm::toHex(Hash.final<16>(), /*LowerCase=*/true);
}

/// Sums up all that a layer depends on, apart from its text and the files that
/// it looks up.
static std::string settingsKey(const cudaclang::FrontendOptions &Options,
                               const CompilerInvocation &Invocation) {
  // Drop what differs from file to file and cannot reach the syntax tree.
  CompilerInvocation Shared(Invocation);
  Shared.getFrontendOpts().Inputs = {FrontendInputFile("-", Language::CUDA)};
  Shared.getFrontendOpts().OutputFile.clear();
  Shared.getFrontendOpts().DisableFree = false;
  Shared.getCodeGenOpts().DisableFree = false;
  Shared.getCodeGenOpts().MainFileName.clear();
  Shared.getCodeGenOpts().DebugCompilationDir.clear();
  Shared.getCodeGenOpts().CoverageCompilationDir.clear();
  Shared.getLangOpts().CUID.clear();
  Shared.getDiagnosticOpts().ShowColors = false;

  std::vector<std::string> Parts = Shared.getCC1CommandLine();
  Parts.push_back(getClangFullVersion());
  Parts.push_back(std::to_string(stampOf("/proc/self/exe")));
  Parts.push_back(Options.Cuda.Version.getAsString());
  for (bool Flag : {Options.Math.FastIntrinsics, Options.ExtendedLambda,
                    Options.RelaxedConstexpr, Options.LegacyCuda})
    Parts.push_back(Flag ? "1" : "0");
  return hashOf(Parts);
}

/// Guesses whether an #include finds one of the user's own files. A wrong guess
/// only moves the point at which one layer ends and the next begins.
static bool isUserHeader(StringRef Name, bool IsQuoted,
                         const cudaclang::FrontendOptions &Options,
                         const HeaderSearchOptions &Search) {
  auto IsIn = [&](StringRef Folder) {
    SmallString<256> Path(path::is_absolute(Name) ? "" : Folder);
    path::append(Path, Name);
    return llvm::sys::fs::is_regular_file(Path);
  };
  if (IsQuoted && IsIn(path::parent_path(Options.Input)))
    return true;
  return !IsIn(Options.Cuda.IncludeDir) &&
         llvm::any_of(Search.UserEntries, [&](const auto &Entry) {
           return Entry.Group <= frontend::Angled && IsIn(Entry.Path);
         });
}

LayerChain LayerChain::forSource(StringRef Source,
                                 const FrontendOptions &Options, Side Which,
                                 const CompilerInvocation &Invocation) {
  llvm::TimeTraceScope Trace("LoadHeaders");
  std::vector<Preamble> Preambles = findPreambles(
      Source, Invocation.getLangOpts(), [&](StringRef Name, bool IsQuoted) {
        return isUserHeader(Name, IsQuoted, Options,
                            Invocation.getHeaderSearchOpts());
      });
  // The implicit headers come in with an empty text.
  Preambles.emplace(Preambles.begin());

  Store Cache;
  LayerChain Chain;
  std::string Below = settingsKey(Options, Invocation);
  for (Preamble &Text : Preambles) {
    SmallString<256> Name(Text.UsesFolder ? path::parent_path(Options.Input)
                                          : "/");
    path::append(Name, PreambleName + Twine(Chain.Links.size()) + ">");
    // Without this, two projects with a "common.h" would evict each other.
    SmallString<256> Project;
    if (Text.HasUserHeaders)
      (void)llvm::sys::fs::current_path(Project);
    std::string Key =
        hashOf({Below, Text.Text, std::string(Name), std::string(Project)});

    std::unique_ptr<llvm::MemoryBuffer> Entry = Cache.load(Key);
    std::optional<Layer> Contents;
    if (Entry)
      Contents = Layer::decode(Entry->getBuffer());
    if (!Contents || !stillHold(Contents->Lookups) ||
        (!Contents->Warnings.empty() &&
         Contents->IsColored != Options.ColorDiagnostics)) {
      Entry = precompile(Text.Text, Name, Chain, Options, Which, Invocation);
      Cache.save(Key, Entry->getBuffer());
      Contents = Layer::decode(Entry->getBuffer());
    }
    if (Contents->Image.empty()) {
      llvm::timeTraceAddInstantEvent("HeadersNotPrecompiled",
                                     [&] { return Contents->Refusal; });
      break;
    }
    Below = Key + llvm::utohexstr(Contents->ImageHash);
    Chain.Links.push_back(
        {std::move(Text), std::move(Entry), std::move(*Contents)});
  }
  return Chain;
}

std::shared_ptr<CompilerInvocation>
LayerChain::startFrom(const CompilerInvocation &Invocation) const {
  auto Copy = std::make_shared<CompilerInvocation>(Invocation);
  if (Links.empty())
    return Copy;
  PreprocessorOptions &Preprocessor = Copy->getPreprocessorOpts();
  Preprocessor.ImplicitPCHInclude = imagePath(Links.size() - 1);
  // The key and the lookups have checked more than Clang would.
  Preprocessor.DisablePCHOrModuleValidation =
      DisableValidationForModuleKind::PCH;
  Preprocessor.InitialCounterValue = Links.back().Contents.Counter;
  // These have had their effect, which a header may since have undone.
  Preprocessor.UsePredefines = false;
  Preprocessor.Macros.clear();
  Preprocessor.Includes.clear();
  Preprocessor.MacroIncludes.clear();
  return Copy;
}

IntrusiveRefCntPtr<llvm::vfs::FileSystem>
LayerChain::addImagesTo(IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base) const {
  auto Images = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (auto [Index, Item] : llvm::enumerate(Links))
    Images->addFileNoOwn(imagePath(Index), /*ModificationTime=*/0,
                         llvm::MemoryBufferRef(Item.Contents.Image, ""));
  auto Both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(Base);
  Both->pushOverlay(Images);
  return Both;
}

void LayerChain::resume(CompilerInstance &Compiler) const {
  if (Links.empty())
    return;
  Compiler.getPreprocessor().setSkipMainFilePreamble(Links.back().Source.End,
                                                     /*StartOfLine=*/true);
  SourceManager &Sources = Compiler.getSourceManager();
  int MainFile = Sources.getLineTableFilenameID(
      Compiler.getFrontendOpts().Inputs[0].getFile());
  ASTContext &AST = Compiler.getASTContext();
  ASTReader &Reader = *Compiler.getASTReader();
  for (auto [Index, Item] : llvm::enumerate(Links)) {
    serialization::ModuleFile &Image =
        *Reader.getModuleManager().lookupByFileName(imagePath(Index));
    // Like a #line before each directive, which numbers the line after its own.
    for (auto [Offset, Line] : Item.Source.Origins)
      Sources.AddLineNote(
          Sources.getComposedLoc(Image.OriginalSourceFileID, Offset), Line + 1,
          MainFile, /*IsFileEntry=*/false, /*IsFileExit=*/false,
          SrcMgr::C_User);
    for (uint64_t ID : Item.Contents.VariablesUsedByHost)
      AST.CUDADeviceVarODRUsedByHost.insert(Reader.GetLocalDeclAs<VarDecl>(
          Image, LocalDeclID::get(Reader, Image, ID)));
  }
}

void LayerChain::printWarnings(StringRef Input, raw_ostream &OS) const {
  for (const Link &Item : Links)
    for (StringRef Rest = Item.Contents.Warnings; !Rest.empty();) {
      StringRef Line = Rest.take_front(Rest.split('\n').first.size() + 1);
      Rest = Rest.drop_front(Line.size());
      StringRef Place = Line.split(PreambleName).second;
      unsigned Index, TextLine;
      if (!Place.consumeInteger(10, Index) && Place.consume_front(">:") &&
          !Place.consumeInteger(10, TextLine))
        OS << IncludedFrom << Input << ':'
           << Links[Index].Source.sourceLine(TextLine) << Place;
      else
        OS << Line;
    }
}

void LayerChain::addDependencies(std::vector<Dependency> &Dependencies) const {
  llvm::DenseSet<StringRef> Seen;
  for (const Link &Item : Links)
    for (const Dependency &File : Item.Contents.Dependencies)
      if (Seen.insert(File.Path).second)
        Dependencies.push_back(File);
}
